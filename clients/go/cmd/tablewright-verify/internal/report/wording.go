package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Safe is users' text with every control character spelt out, so that it can neither steer a terminal
// nor reorder the sentence around it.
func Safe(text string) string {
	return escaped(text, func(each rune) string { return fmt.Sprintf(`\u{%x}`, each) })
}

// SafeJSON is [Safe] for indented JSON, whose meaning it keeps.
func SafeJSON(text string) string {
	return escaped(text, func(each rune) (spelt string) {
		if each == '\n' {
			return "\n"
		}
		for _, unit := range utf16.AppendRune(nil, each) {
			spelt += fmt.Sprintf(`\u%04x`, unit)
		}
		return spelt
	})
}

func escaped(text string, spell func(rune) string) string {
	var result strings.Builder
	for _, each := range text {
		if unicode.IsGraphic(each) || unicode.Is(unicode.Join_Control, each) {
			result.WriteRune(each)
		} else {
			result.WriteString(spell(each))
		}
	}
	return result.String()
}

func capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

func sentence(text string) string { return capitalised(text) + "." }

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
