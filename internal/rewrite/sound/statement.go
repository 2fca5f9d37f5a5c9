package sound

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// statement is a masked line, and the names that it seems to bind.
type statement struct {
	tokens   []string
	form     form
	bindings []binding
}

type form int

const (
	plainStatement form = iota
	importStatement
	functionStatement
)

type binding struct {
	name  string
	reach reach
	// typed is set if the line also says how the name must be used, as that of a function or a field does.
	typed bool
	// isType is set if the line says that of other names, as "type Handler func(error)" does.
	isType bool
}

// reach is from where a name can be used.
type reach int

const (
	local  reach = iota // its own file, at most
	member              // anywhere, but it may be something else: a field looks much like a key
	global
)

const (
	functionWords = "def func function fn fun sub"
	typeWords     = "class type struct enum interface trait module record define"
	variableWords = "const let var val static mut"
	// Before one of these, or after it, stands no declaration.
	controlWords = `if else elif for while switch case catch return throw throws new delete await yield in of
		is not and or go defer range select goto break continue package extends implements instanceof typeof
		assert with do try default`
)

type statementKey struct {
	language *language
	code     string
	indented bool
}

// statement returns a line's statement, whose tokens and bindings are shared and must not be changed.
func (known pieces) statement(l *language, code string, indent int) statement {
	key := statementKey{l, code, indent > 0}
	s := known.statements[key]
	if s == nil {
		s = new(l.statement(code, indent))
		s.tokens, s.bindings = slices.Clone(s.tokens), slices.Clip(s.bindings)
		known.statements[key] = s
	}
	return *s
}

func (l *language) statement(code string, indent int) statement {
	s := statement{tokens: tokenize(code)}
	if l.isImport(code) {
		s.form = importStatement
		s.bindList(slices.Index(s.tokens, "import")+1, true)
		return s
	}
	wide := local
	if indent == 0 {
		wide = global
	}
	for i, token := range s.tokens {
		if !isName(token) || s.isMemberAt(i) {
			continue
		}
		switch next := s.at(i + 1); {
		case phrase.IsOneOf(token, functionWords):
			if l.nameFirst && i == 1 { // a field that holds a function
				s.bind(0, member, true)
			}
			s.bindFunction(i + 1)
			return s
		case phrase.IsOneOf(token, typeWords) && isName(next):
			if s.bind(i+1, global, false); token == "type" && !isKeyword(next) {
				s.bindings[len(s.bindings)-1].isType = true
			}
		case phrase.IsOneOf(token, variableWords) && isName(next) && !l.typeFirst:
			s.bind(i+1, wide, false)
		case token == "as", token == "for", token == "lambda":
			s.bindUntil(i+1, local, "in of : ; = := )")
		}
	}
	s.bindAssigned(wide)
	s.bindDeclared(l)
	return s
}

func (l *language) isImport(code string) bool {
	switch firstToken(code) {
	case "import", "use", "using", "require", "require_relative":
		return !strings.Contains(code, ".") || !strings.Contains(code, "(")
	case "from":
		return strings.Contains(code, " import")
	}
	return l.nameFirst && strings.TrimSpace(code) == `""` || strings.Contains(code, "require(")
}

// bindFunction binds a function, whose name stands at or after a token, and its parameters.
func (s *statement) bindFunction(name int) {
	if end := slices.Index(s.tokens, ")"); name == 1 && s.at(name) == "(" && s.at(end+2) == "(" { // a receiver
		name = end + 1
	}
	for s.at(name+1) == "." {
		name += 2
	}
	s.form = functionStatement
	if isName(s.at(name)) { // even one that is a keyword elsewhere, such as "delete"
		s.bindings = append(s.bindings, binding{name: s.at(name), reach: global, typed: true})
	}
	s.bindAssigned(local)
	s.bindList(name+1, false)
}

// bindList binds imported names, or else parameters, which have a name only at the start of each item.
func (s *statement) bindList(from int, all bool) {
	for i := from; i < len(s.tokens); i++ {
		if all || i == 0 || phrase.IsOneOf(s.tokens[i-1], "( , * & { mut") {
			s.bind(i, local, false)
		}
	}
}

// bindAssigned binds what stands before the "=" of an assignment.
func (s *statement) bindAssigned(wide reach) {
	end := slices.IndexFunc(s.tokens, func(token string) bool { return token == "=" || token == ":=" })
	if end < 1 || s.at(len(s.tokens)-1) == "," && s.at(end+1) != "(" {
		return
	}
	switch left := s.tokens[:end]; {
	case len(left) >= 3 && left[1] == "." && phrase.IsOneOf(left[0], "self this exports"):
		s.bind(2, member, false)
	case slices.Contains(left, "."), isName(left[0]) && s.at(1) == "(", s.at(1) == "[" && !isKeyword(left[0]):
	case unicode.IsUpper(rune(left[0][0])) && (end == 1 || left[1] == ":"):
		s.bind(0, max(wide, member), false)
	case !isName(s.at(1)) || end == 1:
		s.bindUntil(0, wide, "= := :")
	default: // after a keyword or a type
		s.bindUntil(1, wide, "= := :")
	}
}

// bindDeclared binds what is declared without a keyword: a field, a method, or one of an enumeration.
func (s *statement) bindDeclared(l *language) {
	first, second, last := s.at(0), s.at(1), s.at(len(s.tokens)-1)
	if !isName(first) || phrase.IsOneOf(first, controlWords) {
		return
	}
	call := slices.Index(s.tokens, "(")
	plainHead := call > 0 && !slices.Contains(s.tokens[:call], "=") && !s.isMemberAt(call-1)
	switch {
	case l.blocks == byBrackets && !l.nameFirst && plainHead && (l.typeFirst && call > 1 && s.followsType(call-1) ||
		last == "{" && !slices.Contains(s.tokens, "=>") && slices.Contains(s.tokens, ")")):
		s.form = functionStatement
		s.bind(call-1, global, true)
		s.bindTyped(call, local)
		s.bindList(call, false)
	case l.typeFirst:
		reach := local
		if phrase.IsOneOf(first, "public private protected static extern") {
			reach = member
		}
		s.bindTyped(1, reach)
	case l.nameFirst && (isName(second) || second == "*" || second == "[" && s.at(2) == "]"):
		s.bind(0, member, true)
	case first == "pub" && s.at(2) == ":":
		s.bind(1, member, true)
	case !l.nameFirst && (second == ":" || second == "?"):
		s.bind(0, member, false)
	}
	if unicode.IsUpper(rune(first[0])) && (second == "" || second == "," && !l.nameFirst && l.blocks == byBrackets) {
		s.bind(0, member, false)
	}
}

// bindTyped binds each name that stands after a type.
func (s *statement) bindTyped(from int, r reach) {
	for i := from; i < len(s.tokens); i++ {
		if s.followsType(i) && phrase.IsOneOf(s.at(i+1), "= ; , ) :") {
			s.bind(i, r, false)
		}
	}
}

func (s *statement) followsType(i int) bool {
	before := s.at(i - 1)
	return isName(before) && !phrase.IsOneOf(before, controlWords) || phrase.IsOneOf(before, "> ] *")
}

func (s *statement) bindUntil(from int, r reach, ends string) {
	for i := from; i < len(s.tokens) && !phrase.IsOneOf(s.tokens[i], ends); i++ {
		s.bind(i, r, false)
	}
}

func (s *statement) bind(i int, r reach, typed bool) {
	if name := s.at(i); isName(name) && !isKeyword(name) {
		s.bindings = append(s.bindings, binding{name: name, reach: r, typed: typed})
	}
}

func (s *statement) at(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i]
}

func (s *statement) isMemberAt(i int) bool { return s.at(i-1) == "." || s.at(i-1) == "::" }

// isLabelAt recognises the name of a keyword argument.
func (s *statement) isLabelAt(i int) bool {
	return s.at(i+1) == "=" && (i == 0 || s.at(i-1) == "(" || s.at(i-1) == ",")
}

func isKeyword(name string) bool {
	return phrase.IsOneOf(name, controlWords) || phrase.IsOneOf(name, variableWords) ||
		phrase.IsOneOf(name, "func function def fn export pub import from as")
}

// tokenize cuts masked code into names, numbers and signs.
func tokenize(code string) []string {
	tokens := make([]string, 0, 16)
	for {
		token := firstToken(code)
		if token == "" {
			return tokens
		}
		tokens, code = append(tokens, token), code[indentOf(code)+len(token):]
	}
}

func firstToken(code string) string {
	code = code[indentOf(code):]
	if word := leadingWord(code); word != "" || code == "" {
		return word
	}
	if len(code) > 1 && (code[1] == '=' && strings.IndexByte(":=!<>+-|", code[0]) >= 0 ||
		code[:2] == "=>" || code[:2] == "::" || code[:2] == `""`) {
		return code[:2]
	}
	return code[:1]
}

func leadingWord(text string) string {
	end := 0
	for end < len(text) && (startsName(text[end]) || '0' <= text[end] && text[end] <= '9') {
		end++
	}
	return text[:end]
}

func leadingName(text string) string {
	if !isName(text) {
		return ""
	}
	return leadingWord(text)
}

func isName(token string) bool { return token != "" && startsName(token[0]) }

func startsName(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c > unicode.MaxASCII
}
