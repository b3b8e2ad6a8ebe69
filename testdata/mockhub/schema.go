package mockhub

import (
	"cmp"
	"encoding/json"
	"net/http"
)

func (h *Hub) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables object
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply(w, execute(request.Query, request.Variables, h.root()))
}

// root holds the queries and the mutations.
func (h *Hub) root() object {
	user := object{"__typename": "User", "id": "U_1", "login": "o", "projectV2": h.scoped(h.project)}
	return object{
		// gh asks which fields exist before it uses merge queues.
		"__type":       object{"fields": []object{{"name": "isInMergeQueue"}}},
		"viewer":       user,
		"user":         user,
		"organization": problem{Type: "NOT_FOUND", Message: "Could not resolve to an Organization."},
		"repository": named(object{
			"id": "R_1", "name": "r", "owner": user, "url": repoURL, "viewerPermission": "WRITE",
			"defaultBranchRef": object{"name": "main"}, "viewerDefaultMergeMethod": h.mergeMethod(),
			"pullRequest": resolver(h.pullRequest), "pullRequests": resolver(h.pullRequests),
			"object": resolver(h.commit), "ref": resolver(h.ref),
			"hasIssuesEnabled": true, "issueOrPullRequest": resolver(issue),
		}),
		"node": h.scoped(h.itemByID),

		"createPullRequest":             resolver(h.createPR),
		"mergePullRequest":              resolver(h.mergePR),
		"enablePullRequestAutoMerge":    resolver(h.enqueue),
		"disablePullRequestAutoMerge":   resolver(h.disableAutoMerge),
		"dequeuePullRequest":            resolver(h.dequeue),
		"addProjectV2DraftIssue":        h.scoped(h.addDraft),
		"updateProjectV2ItemFieldValue": h.scoped(h.setStatus),
	}
}

// named answers for o/r. Of its fork it knows only the address, and of any other nothing.
func named(repository object) resolver {
	return func(args object) any {
		switch name := args.text("owner") + "/" + args.text("name"); name {
		case "o/r":
			return repository
		case "me/r":
			return object{"url": "http://" + host + "/" + name}
		default:
			return notFound("a Repository with the name '" + name + "'")
		}
	}
}

func (h *Hub) mergeMethod() string { return cmp.Or(h.faults.MergeMethod, "MERGE") }

func notFound(what string) problem {
	return problem{Type: "NOT_FOUND", Message: "Could not resolve to " + what + "."}
}

func unprocessable(message string) problem { return problem{Type: "UNPROCESSABLE", Message: message} }
