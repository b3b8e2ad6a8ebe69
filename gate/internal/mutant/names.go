package mutant

import (
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

// names is what all the changed files together say about names.
type names struct {
	// old and now count each word, and declared has those that the new files declare.
	old, now map[string]int
	declared map[string]bool
	// constants says, of each name that is given a value outside a function, whether that is a number.
	constants map[string]bool
	// functions is how many more functions have a name than before.
	functions map[string]int
	// oldFunctions holds the text of each function as it was.
	oldFunctions map[string]bool
	// removed and added hold the code of each hunk as it was and as it is.
	removed, added map[string]bool
	// pairs has each two tokens that follow one another in the new functions.
	pairs map[[2]string]bool
}

func namesIn(changes []*change) *names {
	n := &names{
		old: map[string]int{}, now: map[string]int{}, declared: map[string]bool{}, constants: map[string]bool{},
		functions: map[string]int{}, oldFunctions: map[string]bool{}, removed: map[string]bool{}, added: map[string]bool{}, pairs: map[[2]string]bool{},
	}
	for _, c := range changes {
		for _, t := range c.old.tokens {
			n.old[t.text]++
		}
		for i, t := range c.now.tokens {
			n.now[t.text]++
			n.declared[t.text] = n.declared[t.text] || c.now.declaresName(i)
		}
		for _, f := range c.old.functions {
			n.functions[c.old.at(f.name).text]--
			n.oldFunctions[c.old.span(f.first, f.last)] = true
		}
		for _, f := range c.now.functions {
			n.functions[c.now.at(f.name).text]++
		}
		for _, h := range c.hunks {
			n.removed[strings.Join(h.old.code(), " ")] = true
			n.added[strings.Join(h.now.code(), " ")] = true
		}
		n.addConstants(c.now)
	}
	for _, c := range changes {
		for _, f := range c.now.functions {
			if n.isNew(c.now, f) {
				for _, pair := range pairsOf(side{source: c.now, first: f.body, end: f.last + 1}) {
					n.pairs[pair] = true
				}
			}
		}
	}
	return n
}

func (n *names) isNew(s *source, f function) bool {
	return f.name >= 0 && n.functions[s.at(f.name).text] > 0
}

// kept reports whether a function is just as it was, though perhaps in another place.
func (n *names) kept(s *source, f function) bool {
	return f.name >= 0 && !n.isNew(s, f) && n.oldFunctions[s.span(f.first, f.last)]
}

func pairsOf(d side) [][2]string {
	var pairs [][2]string
	for code := d.code(); len(code) > 1; code = code[1:] {
		pairs = append(pairs, [2]string(code))
	}
	return pairs
}

// extracted reports whether most of what a hunk removes now stands in a new function, which the hunk calls.
func (n *names) extracted(h hunk) bool {
	isWord := nameWord().MatchString
	// The function may have other names for its arguments, so the words that stay are left out if any others have gone.
	pairs, now := pairsOf(h.old), pairsOf(h.now)
	if slices.ContainsFunc(h.old.code(), func(text string) bool { return isWord(text) && !h.now.uses(text) }) {
		pairs = lists.Filter(pairs, func(pair [2]string) bool {
			return !slices.Contains(now, pair) && !slices.ContainsFunc(pair[:], func(text string) bool { return isWord(text) && h.now.uses(text) })
		})
	}
	kept := lists.Filter(pairs, func(pair [2]string) bool { return n.pairs[pair] })
	return len(pairs) > 0 && 4*len(kept) >= 3*len(pairs) && slices.ContainsFunc(h.now.code(), func(name string) bool { return n.functions[name] > 0 })
}

func (n *names) addConstants(s *source) {
	for _, st := range s.statements {
		if s.has(st.first+1, "define") {
			n.constants[s.at(st.first+2).text] = s.at(st.first+3).shape == number
		}
		if s.is("go") && st.first == st.last && !st.runs { // it follows an iota
			n.constants[s.at(st.first).text] = false
		}
		equals := s.find(st.first, st.head, "=")
		if equals < 0 || st.runs && !s.has(st.first, "const final") {
			continue
		}
		name := s.arrowName(st.first, equals)
		if s.is("go") && name > st.first && !s.has(name-1, "const var") { // a type follows the name
			name--
		}
		n.constants[s.at(name).text] = s.at(equals+1).shape == number && !s.has(equals+1, "0")
	}
}

// renamed reports whether one word gave way to another that the change declares, as often as that one came in.
func (n *names) renamed(old, now string) bool {
	return n.old[now] == 0 && n.declared[now] && n.now[now] > 1 && n.old[old]-n.now[old] == n.now[now]
}

// moved reports whether a hunk only adds what another removes, or only removes what another adds.
func (n *names) moved(h hunk) bool {
	old, now := strings.Join(h.old.code(), " "), strings.Join(h.now.code(), " ")
	return old != now && (old == "" || n.added[old]) && (now == "" || n.removed[now])
}

// declaresName reports whether a word seems to be declared, or given its first value, where it stands.
func (s *source) declaresName(i int) bool {
	if s.at(i).shape != word || s.has(i-1, ". ->") {
		return false
	}
	for _, f := range s.functions {
		if i == f.name || f.first <= i && i < f.body && s.has(s.at(i).inside, "(") && !s.at(i).quiet {
			return true
		}
	}
	next := i + 1
	for s.has(next, ",") && s.at(next+1).shape == word {
		next += 2
	}
	typed := s.semicolons && (s.at(i-1).shape == word && !s.has(i-1, "return else") || s.has(i-1, "> * ]")) && s.has(i+1, "= ;")
	listed := s.is("go") && s.startsLine(i) && s.has(s.at(i).inside-1, "const var")
	assigned := (s.indented || s.is("php")) && s.has(next, "=") && !s.has(s.at(i).inside, "(")
	return s.has(i-1, declarers+" for as define") || s.has(next, ":=") || typed || listed || assigned
}

// count says how often a word stands from one token to another.
func (s *source) count(name string, first, last int) int {
	count := 0
	for i := first; i <= last; i++ {
		if s.at(i).text == name {
			count++
		}
	}
	return count
}
