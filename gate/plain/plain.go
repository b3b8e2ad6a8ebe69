// Package plain reads text as people save it, and writes counts and amounts the same way in every part of gd.
package plain

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode gives text as UTF-8 without a byte order mark. Text that has no mark comes back as it is.
func Decode[T ~string | ~[]byte](data T) T {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(data)) // it replaces what it cannot decode, and never fails
	return T(text)
}

// Count writes a number with its noun, as in "1 plan" and "2 plans".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Dollars writes an amount to some decimal places. One that would round to zero is shown as less than the smallest
// amount that can be written, as in "<$0.01".
func Dollars(usd float64, places int) string {
	if usd < 0 {
		return "-" + Dollars(-usd, places)
	}
	if smallest := math.Pow10(-places); usd > 0 && usd < smallest/2 {
		return "<" + Dollars(smallest, places)
	}
	return "$" + strconv.FormatFloat(math.Abs(usd), 'f', places, 64)
}

// Duration writes a length of time in its largest fitting unit, as in "40s", "12m" or "3d".
func Duration(d time.Duration) string {
	switch d = max(d, 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// Clip cuts text to at most this many characters, of which the last is "…" if any were cut.
func Clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Join is strings.Join for any type of string.
func Join[S ~string](words []S, separator string) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, separator)
}
