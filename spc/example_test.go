package spc_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/gated-downshift/gd/spc"
)

// The board of two exports, which both hold the plan "tax".
func Example() {
	const monday = `
{"id":"tax","sha256":"3f","at":"2026-03-02T09:00:00Z","stations":{"plan":"pass"}}
{"id":"csv","sha256":"9a","at":"2026-03-02T10:00:00Z","stations":{"plan":"pass","verify":"pass","merge":"pass"}}`
	const tuesday = `
{"id":"tax","sha256":"3f","at":"2026-03-02T09:00:00Z","stations":{"plan":"pass","verify":"fail"}}`

	var exports [][]spc.Unit
	for name, text := range map[string]string{"monday.jsonl": monday, "tuesday.jsonl": tuesday} {
		units, err := spc.ReadUnits(name, strings.NewReader(text))
		if err != nil {
			log.Fatal(err)
		}
		exports = append(exports, units)
	}
	board := spc.Compute(spc.Pool(exports...), nil, spc.Options{Targets: spc.Targets{FalsePositiveMax: new(0.10)}})

	fmt.Println(board.Matrix.FalsePositiveRate, board.Matrix.FalsePositiveVerdict)
	failed, _ := board.Matrix.FalsePositiveRate.Units()
	fmt.Println(failed[0].ID)
	// Output:
	// 50% (1/2, 9–91%) too early
	// tax
}

func ExampleNewRate() {
	fmt.Println(spc.NewRate(6, 54))
	fmt.Println(spc.NewRate(1, 400).Percent())
	fmt.Println(spc.NewRate(0, 0))
	// Output:
	// 11% (6/54, 5–22%)
	// <1%
	// –
}

func ExampleCost() {
	prices := spc.Prices{Models: map[string]spc.Price{
		"claude-haiku-5-5":  {Input: 0.10, Output: 0.50},
		"claude-sonnet-5-5": {Input: 2, Output: 10},
		"claude-opus-5-5":   {Input: 4, Output: 20},
	}}
	costs := spc.Cost([]spc.Run{
		{ID: "tax", Role: spc.RoleAuthor, Model: "claude-opus-5-5", Tokens: spc.Tokens{Input: 20_000, Output: 1_000}},
		{
			ID: "tax", Role: "reviewer", Routed: "sonnet", Model: "claude-sonnet-5-5",
			Tokens: spc.Tokens{Input: 20_000, Output: 1_000},
		},
		{
			ID: "tax", Role: "executor", Routed: "haiku", Model: "claude-haiku-5-5", Author: "claude-opus-5-5",
			Tokens: spc.Tokens{Input: 50_000, Output: 10_000},
		},
	}, prices)
	fmt.Printf("spent $%.2f, saved an estimated $%.2f\n", *costs.Total.USD, *costs.Savings.USD)
	// Output: spent $0.16, saved an estimated $0.24
}
