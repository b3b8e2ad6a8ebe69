package watcher_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gated-downshift/gd/watcher"
)

func Example() {
	planning, err := os.MkdirTemp("", "planning")
	check(err)
	defer os.RemoveAll(planning)
	check(os.Mkdir(filepath.Join(planning, "plans"), 0o755))

	w, err := watcher.Start(planning, watcher.Options{})
	check(err)
	defer w.Close()

	check(os.WriteFile(filepath.Join(planning, "plans", "free-shipping.json"), []byte("{}"), 0o644))
	fmt.Printf("%+v\n", <-w.Changes())
	// Output: {IDs:[free-shipping] All:false}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
