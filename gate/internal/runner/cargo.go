package runner

import "strings"

func cargoSigns() []sign {
	return []sign{
		{starts: "running ", pattern: `^running (\d+) tests?$`, read: func(r *run, m []string) {
			if m[1] == "0" {
				r.countSeen()
			} else {
				r.started = true
			}
		}},
		{starts: "test result: ", pattern: `^test result: \w+\. (\d+ passed)(?:; (\d+) failed)?(?:; (\d+) ignored)?(?:; (\d+) measured)?`, read: func(r *run, m []string) {
			if number(m[2]) > 0 {
				r.failedBy(assertion)
			}
			r.end(before(m[1], "passed")+number(m[4]), number(m[2]), number(m[3]))
		}},
		{starts: "test ", has: " ... ", pattern: `^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b`, read: func(r *run, m []string) {
			r.test(outcomeOf(m[2]), m[1])
		}},
		{starts: "error: could not compile ", pattern: `^error`, read: buildFailed},
		// Any program may print "error: ". The compiler follows it with a place.
		{starts: "error[E|error: |warning: ", pattern: `^(?:error|warning).{0,20}`, read: func(r *run, m []string) { r.last = m[0] }},
		{starts: "--> ", read: func(r *run, _ []string) {
			if strings.HasPrefix(r.last, "error") {
				rustError(r, []string{r.last})
			}
			r.last = ""
		}},
	}
}

var rustError = compilerError(`^error(\[E0(405|412|422|425|432|433|531|560|583|609)\]|\[E0599\]: no |: cannot find )`)
