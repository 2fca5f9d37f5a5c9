package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// A node is a GraphQL object. A field holds a JSON value, a node, a list of nodes, a
// [graphQLError] or a [resolver]. Its type's name is under "__typename".
type node map[string]any

// A resolver works out a field from its arguments, and only if it is asked for.
type resolver func(args object) any

// graphQLError makes its field null, and leaves the rest of the reply as it is.
type graphQLError struct{ kind, message string }

// graphQL answers with just what a request selects. Errors come with status 200,
// and one field that the server lacks fails the whole request.
func (s *Server) graphQL(c *call) reply {
	var in struct {
		Query     string
		Variables object
	}
	if !c.decode(&in) {
		return invalidRequest()
	}
	document, err := parser.ParseQuery(&ast.Source{Input: in.Query})
	if err != nil || len(document.Operations) != 1 {
		return reply{http.StatusOK, object{"errors": []object{{"message": "Parse error"}}}}
	}
	root := s.queryRoot(c)
	if document.Operations[0].Operation == ast.Mutation {
		root = s.mutationRoot(c)
	}
	x := execution{fragments: document.Fragments, variables: in.Variables}
	body := object{"data": x.value(root, document.Operations[0].SelectionSet, nil)}
	if x.unknown != "" {
		return reply{http.StatusOK, object{"errors": []object{{"message": x.unknown}}}}
	}
	if len(x.errors) > 0 {
		body["errors"] = x.errors
	}
	return reply{http.StatusOK, body}
}

type execution struct {
	fragments ast.FragmentDefinitionList
	variables object
	errors    []object
	unknown   string
}

func (x *execution) value(v any, selected ast.SelectionSet, path []any) any {
	switch v := v.(type) {
	case graphQLError:
		x.errors = append(x.errors, object{"type": v.kind, "message": v.message, "path": path})
		return nil
	case node:
		out := object{}
		x.fill(out, v, selected, path)
		return out
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = x.value(item, selected, append(slices.Clone(path), i))
		}
		return items
	}
	return v
}

func (x *execution) fill(out object, from node, selected ast.SelectionSet, path []any) {
	for _, selection := range selected {
		switch selection := selection.(type) {
		case *ast.FragmentSpread:
			x.fill(out, from, x.fragments.ForName(selection.Name).SelectionSet, path)
		case *ast.InlineFragment:
			if selection.TypeCondition == from["__typename"] {
				x.fill(out, from, selection.SelectionSet, path)
			}
		case *ast.Field:
			v, known := from[selection.Name]
			if !known {
				x.unknown = fmt.Sprintf("Field '%s' doesn't exist on type '%v'", selection.Name, from["__typename"])
			}
			if resolve, ok := v.(resolver); ok {
				args := object{}
				for _, arg := range selection.Arguments {
					args[arg.Name], _ = arg.Value.Value(x.variables)
				}
				v = resolve(args)
			}
			out[selection.Alias] = x.value(v, selection.SelectionSet, append(slices.Clone(path), selection.Alias))
		}
	}
}

// paged returns the resolver of a list, whose items are made only for the page that is asked for.
func paged[T any](items []T, each func(T) any) resolver {
	return func(args object) any {
		size, _ := strconv.Atoi(fmt.Sprint(args["first"]))
		if size < 1 || size > 100 {
			return graphQLError{"EXCESSIVE_PAGINATION", "You must provide a `first` or `last` value of at most 100"}
		}
		start, _ := strconv.Atoi(fmt.Sprint(args["after"]))
		start = min(start, len(items))
		end, nodes := min(start+size, len(items)), []any{}
		for _, item := range items[start:end] {
			nodes = append(nodes, each(item))
		}
		return node{"nodes": nodes, "pageInfo": node{"hasNextPage": end < len(items), "endCursor": strconv.Itoa(end)}}
	}
}

// orNull returns null for a zero value.
func orNull[T comparable](v T) any {
	var zero T
	if v == zero {
		return nil
	}
	return v
}
