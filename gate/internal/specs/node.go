package specs

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
)

type kind int

const (
	heading kind = iota
	paragraph
	item
	header // of a table
	row
	code
	raw // HTML, or text that is indented as code
)

// A node is one block of a Markdown file. A heading holds its section, and an item what is indented below it.
type node struct {
	kind kind
	// level is a heading's, and number that of an item in an ordered list.
	level, number int
	text, file    string
	line          int
	parent        *node
	children      []*node
	// taken says that the node's words have a place in the feature.
	taken bool
}

func (n *node) add(child *node) *node {
	child.parent, child.file = n, n.file
	n.children = append(n.children, child)
	return child
}

func (n *node) isLabel() bool { return n.kind == paragraph && onlyLabel().MatchString(n.text) }

// forList is the node that a list or a table goes under: the label before it, if there is one.
func (n *node) forList() *node {
	if last := len(n.children) - 1; last >= 0 && n.children[last].isLabel() {
		return n.children[last]
	}
	return n
}

// all lists the nodes below this one, in the order of the file.
func (n *node) all() []*node {
	var all []*node
	for _, c := range n.children {
		all = append(append(all, c), c.all()...)
	}
	return all
}

var emphasis = strings.NewReplacer("**", "", "__", "", "`", "")

// bare is the node's text without emphasis, for matching.
func (n *node) bare() string { return strings.TrimSpace(emphasis.Replace(n.text)) }

// sections lists the headings and labels below this node whose text matches.
func (n *node) sections(title *regexp.Regexp) []*node {
	return lists.Filter(n.all(), func(c *node) bool { return (c.kind == heading || c.isLabel()) && title.MatchString(c.bare()) })
}

// under finds the nearest heading or label above this node whose text matches, or is nil.
func (n *node) under(title *regexp.Regexp) *node {
	for up := n.parent; up != nil; up = up.parent {
		if (up.kind == heading || up.isLabel()) && title.MatchString(up.bare()) {
			return up
		}
	}
	return nil
}

// entries lists a section's subsections, if it starts with one, or else its outermost items and rows, or else its paragraphs.
func (n *node) entries() []*node {
	if len(n.children) > 0 && n.children[0].kind == heading {
		return n.children
	}
	listed := lists.Filter(n.all(), func(c *node) bool { return (c.kind == item || c.kind == row) && !c.inItem() })
	if len(listed) > 0 {
		return listed
	}
	return lists.Filter(n.all(), func(c *node) bool { return c.kind == paragraph })
}

func (n *node) inItem() bool { return n.parent != nil && (n.parent.kind == item || n.parent.inItem()) }

// take gives the words of a node and of all below it that has no place yet.
func (n *node) take() string {
	n.taken = true
	return strings.TrimSpace(n.text + "\n" + n.takeBelow())
}

func (n *node) takeBelow() string {
	var lines []string
	for _, c := range n.children {
		if c.taken {
			continue
		}
		text := c.take()
		switch {
		case c.number > 0:
			text = strconv.Itoa(c.number) + ". " + strings.ReplaceAll(text, "\n", "\n   ")
		case c.kind == item:
			text = "- " + strings.ReplaceAll(text, "\n", "\n  ")
		}
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

// takeLabelled gives what follows a label, such as "**Input**:", in the first paragraph below this node that has it.
func (n *node) takeLabelled(names string) string {
	pattern := regexp.MustCompile(`(?i)^[*_]*(?:` + names + `)(?:[*_]*\s*[:：]|[:：][*_]+)(?:\*\*\s)?\s*`)
	for _, c := range n.all() {
		if c.kind == paragraph && pattern.MatchString(c.text) {
			return strings.TrimLeft(pattern.ReplaceAllString(c.take(), ""), "*\n ")
		}
	}
	return ""
}

// title is the text of a file's top heading, without a start such as "Feature Specification:".
func (n *node) title(start *regexp.Regexp) string {
	for _, c := range n.children {
		if c.kind == heading && c.level == 1 {
			c.taken = true
			return start.ReplaceAllString(c.bare(), "")
		}
	}
	return ""
}
