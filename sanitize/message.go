package sanitize

import "strings"

// NewMessage escapes what follows the subject of a commit that a server is to write. That is plain
// text and no Markdown, so each line is made inert as a [TitleReadable] title is. The trailers only
// lose their control characters, since "Name <address>" has to stay as git reads it.
func NewMessage(prose string, trailers []string) Body {
	var lines []string
	for line := range strings.SplitSeq(strings.Trim(visible(prose), "\n"), "\n") {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		lines = append(lines, strings.TrimRight(indent+softenTags(breakMentions(oneLine(line))), " \t"))
	}
	var block []string
	for _, trailer := range trailers {
		name, address, hasAddress := strings.Cut(oneLine(trailer), " <")
		if address, ends := strings.CutSuffix(address, ">"); hasAddress && ends && isAddress(address) {
			block = append(block, softenTags(breakMentions(name))+" <"+address+">")
		} else {
			block = append(block, softenTags(breakMentions(oneLine(trailer))))
		}
	}
	return Body{strings.Trim(strings.Join(lines, "\n")+"\n\n"+strings.Join(block, "\n"), "\n")}
}

func isAddress(text string) bool {
	return strings.Index(text, "@") > 0 && !strings.ContainsAny(text, " <>\"'=/")
}
