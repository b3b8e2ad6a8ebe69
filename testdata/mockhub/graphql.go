package mockhub

import (
	"encoding/json"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// An object is JSON, or a GraphQL value whose fields may be resolvers. gh rejects any field that it did not ask for,
// so answers are cut to the shape of the query.
type object map[string]any

// A resolver computes a field from its arguments. It may return a problem.
type resolver func(args object) any

// A problem is a GraphQL error.
type problem struct {
	Type    string   `json:"type"`
	Message string   `json:"message"`
	Path    []string `json:"path"`
}

func (o object) text(name string) string {
	s, _ := o[name].(string)
	return s
}

func (o object) number(name string) int {
	n, _ := o[name].(float64)
	return int(n)
}

func (o object) input() object {
	input, _ := o["input"].(map[string]any)
	return input
}

// A selection is a field, an inline fragment (name "...", with its type in on) or a named one (with spread).
type selection struct {
	alias, name, on, spread string
	args                    object
	fields                  []selection
}

// A query parses and answers as much of GraphQL as gh sends.
type query struct {
	tokens    []string
	variables object
	fragments map[string][]selection
	problems  []problem
}

func execute(text string, variables, root object) object {
	token := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.\.\.|[$\w]+|[^\s,]`)
	q := &query{tokens: token.FindAllString(text, -1), variables: variables, fragments: map[string][]selection{}}
	var operation []selection
	for len(q.tokens) > 0 {
		header := q.tokens
		for q.tokens[0] != "{" {
			q.next()
		}
		if fields := q.selections(); header[0] == "fragment" {
			q.fragments[header[1]] = fields
		} else {
			operation = fields
		}
	}
	answer := object{"data": q.project(root, operation)}
	if len(q.problems) > 0 {
		answer["errors"] = q.problems
	}
	return answer
}

func (q *query) next() string {
	token := q.tokens[0]
	q.tokens = q.tokens[1:]
	return token
}

func (q *query) accept(token string) bool {
	if q.tokens[0] != token {
		return false
	}
	q.next()
	return true
}

func (q *query) selections() []selection {
	var all []selection
	for open := q.accept("{"); open && !q.accept("}"); {
		s := selection{name: q.next()}
		s.alias = s.name
		switch {
		case s.name == "..." && q.accept("on"):
			s.on = q.next()
		case s.name == "...":
			s.spread = q.next()
		case q.accept(":"):
			s.name = q.next()
		}
		if q.accept("(") {
			s.args = q.pairs(")")
		}
		s.fields = q.selections()
		all = append(all, s)
	}
	return all
}

func (q *query) pairs(end string) object {
	pairs := object{}
	for !q.accept(end) {
		name := q.next()
		q.accept(":")
		pairs[name] = q.value()
	}
	return pairs
}

func (q *query) value() any {
	switch token := q.next(); {
	case token == "{":
		return map[string]any(q.pairs("}"))
	case token == "[":
		var list []any
		for !q.accept("]") {
			list = append(list, q.value())
		}
		return list
	case strings.HasPrefix(token, "$"):
		return q.variables[token[1:]]
	default:
		var value any = token // an enum stays as it is
		_ = json.Unmarshal([]byte(token), &value)
		return value
	}
}

func (q *query) project(from object, fields []selection) object {
	answer := object{}
	for _, s := range fields {
		switch {
		case s.spread != "":
			maps.Copy(answer, q.project(from, q.fragments[s.spread]))
		case s.on == "":
			answer[s.alias] = q.resolve(from[s.name], s)
		case s.on == from["__typename"]:
			maps.Copy(answer, q.project(from, s.fields))
		}
	}
	return answer
}

func (q *query) resolve(value any, s selection) any {
	switch v := value.(type) {
	case resolver:
		return q.resolve(v(s.args), s)
	case problem:
		v.Path = []string{s.alias}
		q.problems = append(q.problems, v)
		return nil
	case object:
		return q.project(v, s.fields)
	case []object:
		list := make([]object, len(v))
		for i, element := range v {
			list[i] = q.project(element, s.fields)
		}
		return list
	}
	return value
}

// connection pages through nodes, 100 at most, and counts hidden more than it lists.
func connection(nodes []object, hidden int) resolver {
	return func(args object) any {
		if args.number("first") > 100 {
			return problem{Type: "EXCESSIVE_PAGINATION", Message: "first must be at most 100"}
		}
		from, _ := strconv.Atoi(args.text("after"))
		to := min(from+args.number("first"), len(nodes))
		return object{
			"nodes": nodes[from:to], "totalCount": len(nodes) + hidden,
			"pageInfo": object{"hasNextPage": to < len(nodes), "endCursor": strconv.Itoa(to)},
		}
	}
}
