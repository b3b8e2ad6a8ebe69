package mockhub

import (
	"fmt"
	"slices"
)

// An Item is a draft in the Project.
type Item struct {
	ID, Title, Body, Status string
	// Moves lists every Status that was set through the API, in order.
	Moves []string
}

type board struct {
	statuses []string
	items    []Item
}

// SetProject replaces the Project with one of n items, titled "Item 1" and so on, that have no Status. Its Status
// options are those given, or else the ones of staged delivery.
func (h *Hub) SetProject(n int, statuses ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if statuses == nil {
		statuses = []string{"Planned", "Agent Ready", "Coding", "Debugger Ready", "Debugging", "Review Ready", "Reviewing", "Done", "Canceled"}
	}
	h.board = board{statuses: statuses}
	for i := range n {
		h.board.add(fmt.Sprint("Item ", i+1), "")
	}
}

// Items lists the Project's items, oldest first.
func (h *Hub) Items() []Item {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.board.items)
}

// Move sets an item's Status, as a person on the board would.
func (h *Hub) Move(itemID, status string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.board.item(itemID).Status = status
}

func (b *board) add(title, body string) Item {
	item := Item{ID: fmt.Sprint("PVTI_", len(b.items)+1), Title: title, Body: body}
	b.items = append(b.items, item)
	return item
}

func (b *board) item(id string) *Item {
	if i := slices.IndexFunc(b.items, func(item Item) bool { return item.ID == id }); i >= 0 {
		return &b.items[i]
	}
	return nil
}

func optionID(status string) string { return fmt.Sprintf("%x", status) }

func (b *board) statusField() object {
	var options []object
	for _, status := range b.statuses {
		options = append(options, object{"id": optionID(status), "name": status})
	}
	return object{"__typename": "ProjectV2SingleSelectField", "id": "F_status", "name": "Status", "options": options}
}

func (b *board) describe(item Item) object {
	node := object{
		"__typename": "ProjectV2Item", "id": item.ID,
		"content": object{"__typename": "DraftIssue", "id": "DI_" + item.ID, "title": item.Title, "body": item.Body},
	}
	var values []object
	if item.Status != "" {
		value := object{"__typename": "ProjectV2ItemFieldSingleSelectValue", "name": item.Status, "field": b.statusField()}
		node["fieldValueByName"], values = value, append(values, value)
	}
	node["fieldValues"] = connection(values, 0)
	return node
}

// scoped guards a resolver with the token's project scope.
func (h *Hub) scoped(resolve resolver) any {
	if h.faults.NoProjectScope {
		return problem{Type: "INSUFFICIENT_SCOPES", Message: "Your token has not been granted the required scopes to execute " +
			"this query. The 'id' field requires one of the following scopes: ['project']."}
	}
	return resolve
}

func (h *Hub) project(args object) any {
	if args.number("number") != 1 {
		return notFound("a ProjectV2 with that number")
	}
	var items, fields []object
	for _, item := range h.board.items {
		items = append(items, h.board.describe(item))
	}
	// Status comes after more fields than gh lists unless it is told to.
	for i := range 30 {
		fields = append(fields, object{"__typename": "ProjectV2Field", "id": fmt.Sprint("F_", i), "name": fmt.Sprint("Field ", i)})
	}
	return object{
		"id": "PVT_1", "number": 1, "title": "Board", "url": "http://" + host + "/users/o/projects/1",
		"owner": object{"__typename": "User", "login": "o"},
		"items": connection(items, h.faults.HiddenItems), "fields": connection(append(fields, h.board.statusField()), 0),
	}
}

func (h *Hub) itemByID(args object) any {
	if item := h.board.item(args.text("id")); item != nil {
		return h.board.describe(*item)
	}
	return notFound("a node with that id")
}

func (h *Hub) addDraft(args object) any {
	return object{"projectItem": h.board.describe(h.board.add(args.input().text("title"), args.input().text("body")))}
}

func (h *Hub) setStatus(args object) any {
	in := args.input()
	value, _ := in["value"].(map[string]any)
	item := h.board.item(in.text("itemId"))
	option := slices.IndexFunc(h.board.statuses, func(status string) bool { return optionID(status) == value["singleSelectOptionId"] })
	if item == nil || option < 0 || in.text("projectId") != "PVT_1" || in.text("fieldId") != "F_status" {
		return notFound("a node with that id")
	}
	if !h.faults.StuckStatus {
		item.Status = h.board.statuses[option]
		item.Moves = append(item.Moves, item.Status)
	}
	return object{"projectV2Item": h.board.describe(*item)}
}
