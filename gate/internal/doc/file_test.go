package doc

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
)

const testdata = "../../../testdata/"

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(testdata + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const spike = `{
  "plan_id": "p",
  "request": "try it",
  "complexity": "explore",
  "claim": "It prints é.",
  "file_manifest": [
    {"path": "a.go", "action": "create"}
  ]
}
`

func TestHashIgnoresHowAFileWasSaved(t *testing.T) {
	const canonical = `{"claim":"It prints é.","complexity":"explore","file_manifest":[{"action":"create","path":"a.go"}],"plan_id":"p","request":"try it"}`
	const want = "7ab0910531b1209a7b9d004adee14ef24079c8c9ed539c05906a354da25f2b34" // sha256sum of the line above
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(spike)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"as written": spike,
		"key order":  canonical,
		"pretty":     string(Pretty([]byte(canonical))),
		"tabs":       strings.ReplaceAll(spike, "  ", "\t"),
		"CRLF":       strings.ReplaceAll(spike, "\n", "\r\n"),
		"BOM":        "\ufeff" + spike,
		"UTF-16":     utf16,
		"escapes":    strings.Replace(spike, "é", `\u00e9`, 1),
		"$schema":    strings.Replace(spike, "{", `{"$schema": "plan.json",`, 1),
	} {
		f := Parse[Plan]("p.json", []byte(text))
		if !f.OK() || string(f.Canonical) != canonical || f.Hash != want || f.Value.Claim != "It prints é." {
			t.Errorf("%s: %s %s %v", name, f.Hash, f.Canonical, f.Problems)
		}
	}
	for _, change := range [][2]string{{"try it", "try it "}, {`"claim"`, `"constraints": [], "claim"`}, {"a.go", "./a.go"}} {
		if f := Parse[Plan]("p.json", []byte(strings.Replace(spike, change[0], change[1], 1))); !f.OK() || f.Hash == want {
			t.Errorf("%q left the hash alone, or broke the plan: %v", change[1], f.Problems)
		}
	}
}

func TestHashOf(t *testing.T) {
	type pair struct {
		B []string `json:"b"`
		A float64  `json:"a"`
	}
	if got, want := HashOf(pair{A: 1}), sum([]byte(`{"a":1,"b":[]}`)); got != want || got.Short() != string(want[:7]) {
		t.Errorf("%s, want %s", got, want)
	}
	if Hash("").Short() != "" || HashOf("\xff") == "" {
		t.Error("an empty hash or text that is not UTF-8 was mishandled")
	}
}

func TestSlipsGetTheirLineAndFix(t *testing.T) {
	for _, c := range []struct {
		old, with, want string
	}{
		{`"create"}`, `"create"},`, `true /file_manifest p.json:7: a trailing comma`},
		{"  ]", "  ],", `p.json:8: a trailing comma`},
		{`  "claim"`, "  // why\n  \"claim\"", `p.json:5: a comment, which JSON does not allow: "// why" remove the comment`},
		{`"try it",`, `"try it"`, `p.json:4: a comma or colon is missing`},
		{`"try it"`, `'try it'`, `p.json:3: text in the wrong quotes`},
		{`"try it"`, `“try it”`, `p.json:3: text in the wrong quotes`},
		{`try it`, "try\nit", `p.json:3: a line break or tab inside a string`},
		{`try it`, "caf\xe9 it", `p.json:3: bytes that are not UTF-8`},
		{`a.go`, `src\main.go`, `p.json:7: a backslash that escapes nothing`},
		{`"claim"`, `claim`, `p.json:5: invalid character 'c'`},
		{`"claim"`, `"request"`, `p.json:5: "request" appears twice`},
		{"{\n", "```json\n{\n", `p.json:1: a Markdown fence`},
		{"]\n}", "]\n}\n}", `p.json:10: text follows the end`},
		{"]\n}", "]", `the document ends too early`},
		{spike, " \n", `p.json is empty`},
		{spike, "null", `not an object`},
		{spike, "[]", `not an object`},
		{`"claim"`, `"cliam"`, `false /cliam p.json:5: unknown field "cliam" did you mean "claim"?`},
		{`"file_manifest"`, `"manifest"`, `did you mean "file_manifest"?`},
		{`"plan_id"`, `"planId"`, `did you mean "plan_id"?`},
		{`"path"`, `"a/b %41~": 1, "path"`, `/file_manifest/0/a~1b %41~0 p.json:7: unknown field "a/b %41~" remove it; the fields here are action, change, path, to`},
		{`"create"`, `"Create"`, `p.json:7: "action" is "Create" did you mean "create"?`},
		{`"create"`, `"add"`, `use create, modify, delete or rename`},
		{`"create"`, `"rename"`, `/file_manifest/0/to p.json:7: "to" is missing add "to" (the new path of a rename)`},
		{`"create"`, `"create", "to": "b"`, `"to" does not belong here remove "to"`},
		{`"try it"`, `7`, `p.json:3: "request" is 7, but must be text in double quotes`},
		{`"try it"`, `null`, `"request" is null`},
		{`"try it"`, `" "`, `"request" is blank`},
		{`"p"`, `"My Plan"`, `"plan_id" is "My Plan" correct it (the file's name`},
		{`"claim"`, `"constraints": "none", "claim"`, `must be a list write ["none"]`},
		{`"claim"`, `"preserves_behavior": "true", "claim"`, `write true or false, without the quotes`},
		{`{"path": "a.go", "action": "create"}`, `"a.go"`, `an entry of "file_manifest" is "a.go", but must be an object write an object with action, change, path, to`},
		{`"try it"`, strings.Repeat("[", 64) + strings.Repeat("]", 64), `p.json:3: values are nested more than 64 levels`},
		{`"claim"`, `"constraints": [` + strings.Repeat(`"a",`, 1000) + `"a"], "claim"`, `false /constraints p.json:5: "constraints" has more than 1,000 entries`},
		{`{"path"`, strings.Repeat(`{},`, 1000) + `{"path"`, `"file_manifest" has more than 1,000 entries`},
		{"try it", strings.Repeat("a", maxBytes), `p.json is larger than 1 MiB`},
	} {
		f := Parse[Plan]("p.json", []byte(strings.Replace(spike, c.old, c.with, 1)))
		if len(f.Problems) != 1 || !strings.Contains(fmt.Sprint(f.Problems), c.want) || f.Value.ID != "" {
			t.Errorf("%.40q: %v\nwant %s", c.with, f.Problems, c.want)
		}
	}
}

func TestTheLimitsThemselvesAreAllowed(t *testing.T) {
	full := strings.Replace(spike, `{"path"`, strings.Repeat(`{"path": "b", "action": "create"},`, maxItems-1)+`{"path"`, 1)
	full += strings.Repeat(" ", maxBytes-len(full))
	if f := Parse[Plan]("p.json", []byte(full)); !f.OK() || len(f.Value.Manifest) != maxItems {
		t.Error(f.Problems)
	}
}

func TestProblemsAreStableAndBounded(t *testing.T) {
	text := []byte(strings.Replace(spike, `{"path"`, strings.Repeat(`{"x": 1, "y": 2},`, 200)+`{"path"`, 1))
	first := Parse[Plan]("p.json", text)
	if len(first.Problems) != maxProblems || first.Hash == "" || !slices.Equal(first.Problems, Parse[Plan]("p.json", text).Problems) {
		t.Errorf("hash %q, problems %v", first.Hash, first.Problems)
	}
}

func TestReadRefusesWhatIsNoFile(t *testing.T) {
	dir := t.TempDir()
	if f := Read[Plan](dir, "p.json"); f.OK() || f.Missing || !f.Problems[0].Unreadable {
		t.Errorf("a folder: %+v", f)
	}
	if f := Read[Plan](filepath.Join(dir, "p.json"), "p.json"); f.OK() || !f.Missing {
		t.Errorf("a missing file: %+v", f)
	}
}

func TestParseID(t *testing.T) {
	for id, valid := range map[string]bool{
		"a": true, "0_a-b": true, strings.Repeat("a", 64): true,
		"": false, "-a": false, "_a": false, "aBa": false, "a.b": false, "a/b": false, "a\n": false, "é": false, strings.Repeat("a", 65): false,
	} {
		_, err := ParseID(id)
		bySchema := Parse[Plan]("p.json", []byte(strings.Replace(spike, `"p"`, fmt.Sprintf("%q", id), 1))).OK()
		if (err == nil) != valid || bySchema != valid {
			t.Errorf("%q: error %v, schema %v, want valid=%v", id, err, bySchema, valid)
		}
	}
}

// A field that only one side knows would be refused though documented, or accepted and dropped.
func TestSchemasAndTypesHaveTheSameFields(t *testing.T) {
	documents := []interface{ kind() Kind }{Plan{}, Spec{}, Decompose{}, Design{}, Settings{}, Routing{}, Pricing{}, Targets{}, Review{}, Verification{}}
	for i, kind := range Kinds()[:len(documents)] { // the receipt's type has a package of its own
		data, _ := Schema(kind)
		var schema map[string]any
		if err := json.Unmarshal(data, &schema); err != nil || documents[i].kind() != kind || kind.validator() == nil {
			t.Fatalf("%s: %v", kind, err)
		}
		delete(schema["properties"].(map[string]any), "$schema")
		sameFields(t, string(kind), schema, reflect.TypeOf(documents[i]))
	}
}

func sameFields(t *testing.T, where string, schema map[string]any, typ reflect.Type) {
	if items, ok := schema["items"].(map[string]any); ok {
		schema = items
	}
	if typ.Kind() == reflect.Slice || typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	properties, ok := schema["properties"].(map[string]any)
	if !ok || typ.Kind() != reflect.Struct {
		return
	}
	if len(properties) != typ.NumField() || schema["additionalProperties"] != false {
		t.Errorf("%s: the schema has %d fields and %s has %d, or it allows others", where, len(properties), typ, typ.NumField())
	}
	for field := range typ.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if inner, ok := properties[name].(map[string]any); ok {
			sameFields(t, where+"/"+name, inner, field.Type)
		} else {
			t.Errorf("%s: the schema lacks %s", where, name)
		}
	}
}

func TestExploreSkeletonHasOnlyItsFields(t *testing.T) {
	if got := PlanSkeleton(Plan{ID: "p", Complexity: Explore}); !bytes.HasPrefix(got, []byte("{\n  \"plan_id\": \"p\",\n")) || bytes.Contains(got, []byte("warrant")) {
		t.Errorf("%s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"plans/checkout-tax-t1", "gd", "targets", "features/checkout-tax/spec", "features/checkout-tax/decompose", "features/checkout-tax/design"} {
		f.Add([]byte(fixture(f, "shop/.planning/"+name+".json")))
	}
	for _, seed := range []string{"", "\xff\xfe{\x00}", `{"a":1,}`, `{"version":1e999}`, `{"tiers":{"medium":{"reviewer":[1]}}}`, `{"models":{"%":{"input":-1}}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, check := range []func(*testing.T, []byte){
			stable[Plan], stable[Spec], stable[Decompose], stable[Design], stable[Settings], stable[Routing], stable[Pricing], stable[Targets],
		} {
			check(t, data)
		}
	})
}

// stable holds that a problem is complete, and that a kept copy reads as the original did.
func stable[T Document](t *testing.T, data []byte) {
	f := Parse[T]("f.json", data)
	for _, p := range f.Problems {
		if !strings.HasPrefix(p.Message, "f.json") || p.Fix == "" || strings.ContainsAny(p.Message+p.Fix, "\n\x1b") {
			t.Errorf("incomplete or unsafe problem %+v", p)
		}
	}
	if f.Canonical == nil {
		if f.OK() {
			t.Error("valid without a canonical form")
		}
		return
	}
	if again := Parse[T]("f.json", f.Canonical); again.Hash != f.Hash || again.OK() != f.OK() || !reflect.DeepEqual(again.Value, f.Value) {
		t.Errorf("%s reads differently the second time", f.Canonical)
	}
}

// wrongThroughout is a plan with so many criteria, each of which covers 999 numbers where texts belong.
func wrongThroughout(criteria int) []byte {
	criterion := `{"covers":[` + strings.Repeat("1,", 998) + "1]}"
	return []byte(`{"acceptance_criteria":[` + strings.Repeat(criterion+",", criteria-1) + criterion + "]}")
}

func TestTooManyValuesAreRefusedUndecoded(t *testing.T) {
	if f := Parse[Plan]("p.json", wrongThroughout(19)); len(f.Problems) != maxProblems {
		t.Errorf("within the limit: %d problems", len(f.Problems))
	}
	f := Parse[Plan]("p.json", wrongThroughout(490))
	if len(f.Problems) != 1 || !strings.Contains(f.Problems[0].Message, "more than 20,000 values") || f.Canonical != nil {
		t.Errorf("past it: %d problems, the first being %v", len(f.Problems), f.Problems[0])
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, criteria := range []int{19, 490} {
		text := wrongThroughout(criteria)
		b.Run(fmt.Sprint(criteria, "000 values"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse[Plan]("p.json", text)
			}
		})
	}
}
