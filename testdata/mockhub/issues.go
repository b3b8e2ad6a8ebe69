package mockhub

import "fmt"

// issue knows the open issue 7 and the pull request 8, which gh asks for in the same way.
func issue(args object) any {
	switch n := args.number("number"); n {
	case 7:
		return object{"__typename": "Issue", "id": "I_7", "number": n, "url": repoURL + "/issues/7", "state": "OPEN", "title": "Gift cards", "body": "Sell them.\r\nSoon."}
	case 8:
		return object{"__typename": "PullRequest", "id": "P_8", "number": n, "url": repoURL + "/pull/8", "state": "OPEN", "title": "A change", "body": ""}
	default:
		return notFound(fmt.Sprint("an issue or pull request with the number of ", n))
	}
}
