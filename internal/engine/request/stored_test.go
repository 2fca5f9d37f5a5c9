package request

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"testing"
)

func TestRequestsComeBackAsTheyWereStored(t *testing.T) {
	t.Parallel()
	for _, want := range []Request{
		Tidy{},
		SquashMarked{},
		Squash{Commits: []string{"a", "b"}, Message: "one\n\ntwo"},
		Split{Commit: "a", Paths: Paths{"caf\xe9", "dir/*"}},
		Move{Commits: []string{"a"}, To: "caf\xe9"},
		Sync{Only: true, Tidy: true},
		Planned{For: "reorder", Script: "pick a\n", Tree: "abc", Reasons: map[string]string{"a": "named"}},
	} {
		data, err := json.Marshal(Stored{want})
		if err != nil {
			t.Fatal(err)
		}
		var got Stored
		if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got.Request, want) {
			t.Errorf("%s came back as %#v, %v", data, got.Request, err)
		}
	}
}

func TestEveryRequestHasAKind(t *testing.T) {
	t.Parallel()
	named := map[string]int{}
	for _, k := range kinds() {
		r, err := k.decode([]byte("{}"))
		if err != nil {
			t.Fatal(err)
		}
		named[reflect.TypeOf(r).Name()]++
	}
	file, err := parser.ParseFile(token.NewFileSet(), "request.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "Command" {
			if name := f.Recv.List[0].Type.(*ast.Ident).Name; named[name] != 1 {
				t.Errorf("%s is stored under %d names, want 1", name, named[name])
			}
		}
	}
}

func TestAKindFromALaterVersionIsNamed(t *testing.T) {
	t.Parallel()
	err := json.Unmarshal([]byte(`{"kind": "teleport", "arguments": {}}`), &Stored{})
	if unknown, ok := errors.AsType[*UnknownKindError](err); !ok || unknown.Kind != "teleport" {
		t.Errorf("got %v", err)
	}
}

func TestOnlyLastingOptionsAreStored(t *testing.T) {
	t.Parallel()
	want := Options{Base: "caf\xe9", ToBranch: "new", Engine: EngineGit, Exec: []string{"make"}, Linear: On, Sign: Off}
	given := want
	given.Interactive, given.SaveScript, given.WillPush = true, "file", true
	data, err := json.Marshal(given)
	if err != nil {
		t.Fatal(err)
	}
	var got Options
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s came back as %#v, %v", data, got, err)
	}
}
