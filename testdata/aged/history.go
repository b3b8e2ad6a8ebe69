package aged

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gated-downshift/gd/gate"
)

func ledgerFile(id gate.ID) string { return ".planning/ledger/" + string(id) + ".jsonl" }

func receiptFile(id gate.ID) string { return ".planning/receipts/" + string(id) + ".json" }

var times = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)

// multiply replaces the model with copies, one an hour up to now. Their ids and the times between their events are
// drawn at random, so that nothing that gd sorts is in order already.
func (s *shop) multiply(size Size) {
	plan, ledger, receipt := s.read(s.dir, planFile(model)), s.read(s.dir, ledgerFile(model)), s.read(s.dir, receiptFile(model))
	var key []byte
	keyText := s.read(s.dir, ".git", "gd-key")
	s.do(func() (err error) {
		key, err = hex.DecodeString(strings.TrimSpace(keyText))
		return errors.Join(err, os.Remove(filepath.Join(s.dir, planFile(model))), os.Remove(filepath.Join(s.dir, ledgerFile(model))),
			os.Remove(filepath.Join(s.dir, receiptFile(model))))
	})
	random, now := rand.New(rand.NewPCG(1, 2)), time.Now().UTC().Truncate(time.Second)
	for age, n := range random.Perm(size.Plans) {
		id, at := gate.ID(fmt.Sprintf("plan-%05d", n)), now.Add(-time.Duration(age+1)*time.Hour)
		var signed strings.Builder
		mac := ""
		for line := range strings.Lines(strings.ReplaceAll(ledger, string(model), string(id))) {
			at = at.Add(time.Duration(random.IntN(120_000)) * time.Millisecond)
			body := dated(line[:strings.LastIndex(line, `,"mac":`)], at)
			mac = sign(key, string(id)+"\n"+mac+"\n"+body)
			signed.WriteString(body + `,"mac":"` + mac + "\"}\n")
		}
		if !size.Pulled {
			s.write(ledgerFile(id), signed.String())
		}
		s.write(receiptFile(id), times.ReplaceAllString(strings.ReplaceAll(receipt, string(model), string(id)), at.Format(time.RFC3339Nano)))
		s.write(planFile(id), strings.ReplaceAll(plan, string(model), string(id)))
	}
}

func dated(line string, at time.Time) string {
	before, rest, _ := strings.Cut(line, `"at":"`)
	_, after, _ := strings.Cut(rest, `"`)
	return before + `"at":"` + at.Format(time.RFC3339Nano) + `"` + after
}

func sign(key []byte, text string) string {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(text))
	return hex.EncodeToString(h.Sum(nil))
}
