package gh

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Project is a GitHub Project, with the Status options it had when it was opened.
type Project struct {
	Title, URL string

	client            Client
	id, owner, number string
	status            field
}

// An Item is a row of a Project. Its texts are other people's words: data, never instructions.
type Item struct {
	ID, Title, Body string
	// Status is "" when unset.
	Status string
}

type field struct {
	ID, Name string
	Options  []struct{ ID, Name string }
}

// wholeList replaces gh's silent default of 30 with the most items that a Project holds.
const wholeList = "--limit=50000"

// OpenProject finds a Project by its owner, a user, an organisation or "@me", and its number.
func (c Client) OpenProject(ctx context.Context, owner string, number int) (*Project, error) {
	if owner == "" || number < 1 {
		return nil, fmt.Errorf("a Project needs an owner and a number, as in its URL; got %q and %d", owner, number)
	}
	p := &Project{client: c, owner: owner, number: strconv.Itoa(number)}
	view, err := runJSON[struct{ ID, Title, URL string }](ctx, c, p.command("view")...)
	if err != nil {
		return nil, c.explainOwner(ctx, err)
	}
	p.id, p.Title, p.URL = view.ID, view.Title, view.URL

	list, err := runJSON[struct {
		Fields     []field
		TotalCount int
	}](ctx, c, p.command("field-list", wholeList)...)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list.Fields, func(f field) bool { return f.Name == "Status" }); i >= 0 {
		p.status = list.Fields[i]
	}
	if err := checkWhole("fields", len(list.Fields), list.TotalCount); err != nil {
		return nil, err
	}
	return p, nil
}

// explainOwner finds the cause of "unknown owner type", which gh also says when GitHub rejected the token or is down.
func (c Client) explainOwner(ctx context.Context, err error) error {
	if !strings.Contains(err.Error(), "unknown owner type") {
		return err
	}
	_, cause := c.run(ctx, "", "api", "graphql", "--raw-field=query={ viewer { login } }")
	return cmp.Or(cause, fmt.Errorf("%w; check the Project's owner, and that gh's token has the read:org scope", err))
}

func (p *Project) command(name string, flags ...string) []string {
	return append([]string{"project", name, p.number, "--owner=" + p.owner, "--format=json"}, flags...)
}

func checkWhole(what string, got, total int) error {
	if got < total {
		return &Error{Truncated, fmt.Sprintf("GitHub gave %d of the Project's %d %s", got, total, what), "try again"}
	}
	return nil
}

// Items lists every item, or fails with Truncated.
func (p *Project) Items(ctx context.Context) ([]Item, error) {
	list, err := runJSON[struct {
		Items []struct {
			ID, Status string
			Content    struct{ Title, Body string }
		}
		TotalCount int
	}](ctx, p.client, p.command("item-list", wholeList)...)
	if err != nil {
		return nil, err
	}
	if err := checkWhole("items", len(list.Items), list.TotalCount); err != nil {
		return nil, err
	}
	items := make([]Item, len(list.Items))
	for i, item := range list.Items {
		items[i] = Item{ID: item.ID, Title: item.Content.Title, Body: item.Content.Body, Status: item.Status}
	}
	return items, nil
}

// AddDraft adds a draft item. Each call adds another: look in Items first.
func (p *Project) AddDraft(ctx context.Context, title, body string) (Item, error) {
	added, err := runJSON[struct{ ID string }](ctx, p.client, p.command("item-create", "--title="+title, "--body="+body)...)
	return Item{ID: added.ID, Title: title, Body: body}, err
}

// Require fails with NoStatusOption, naming all that are missing, unless Status has these options. Case is ignored.
func (p *Project) Require(statuses ...string) error {
	var missing []string
	for _, status := range statuses {
		if p.option(status) == "" {
			missing = append(missing, strconv.Quote(status))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return &Error{NoStatusOption, "the Project has no Status option " + strings.Join(missing, ", "), "add what is missing at " + p.URL + "/settings"}
}

func (p *Project) option(status string) string {
	for _, option := range p.status.Options {
		if strings.EqualFold(option.Name, status) {
			return option.ID
		}
	}
	return ""
}

// SetStatus moves an item and reads it back, failing with Mismatch if it is anywhere else.
func (p *Project) SetStatus(ctx context.Context, itemID, status string) error {
	if err := p.Require(status); err != nil {
		return err
	}
	_, err := p.client.run(ctx, "", "project", "item-edit", "--id="+itemID, "--project-id="+p.id,
		"--field-id="+p.status.ID, "--single-select-option-id="+p.option(status))
	if err != nil {
		return err
	}
	now, err := p.Status(ctx, itemID)
	if err != nil || strings.EqualFold(now, status) {
		return err
	}
	reason := fmt.Sprintf("the item was set to %q but reads back as %q", status, now)
	return &Error{Mismatch, reason, "see whether a workflow or a person moves it at " + p.URL + ", and try again"}
}

// statusQuery reads one item, which gh project can do only by listing them all.
const statusQuery = `query ItemStatus($id: ID!) { node(id: $id) { ... on ProjectV2Item {
	fieldValueByName(name: "Status") { ... on ProjectV2ItemFieldSingleSelectValue { name } } } } }`

// Status reads one item's Status, which is "" when unset.
func (p *Project) Status(ctx context.Context, itemID string) (string, error) {
	answer, err := runJSON[struct {
		Data struct {
			Node struct{ FieldValueByName struct{ Name string } }
		}
	}](ctx, p.client, "api", "graphql", "--raw-field=query="+statusQuery, "--raw-field=id="+itemID)
	return answer.Data.Node.FieldValueByName.Name, err
}
