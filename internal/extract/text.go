package extract

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/saintfish/chardet"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

// sample is how many bytes are looked at to tell an encoding or a separator.
const sample = 64 << 10

func isText(s *source) bool { return s.text != "" }

func readText(_ context.Context, s *source) (Result, error) { return Result{Text: s.text}, nil }

// decode returns data as UTF-8 with plain line ends, or "" if it is not text.
// The note is for the reader, where the encoding is a guess that may be wrong.
func decode(data []byte) (text, note string) {
	from, guess := encodingOf(data)
	if from != nil {
		var err error
		if data, err = from.NewDecoder().Bytes(data); err != nil {
			return "", ""
		}
	}
	data = bytes.TrimRight(data, "\x00\x1a") // padding, and the end mark of DOS
	controls := 0
	for _, b := range data[:min(len(data), sample)] {
		if b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1b", rune(b)) {
			controls++
		}
	}
	if controls > 1+min(len(data), sample)/50 {
		return "", ""
	}
	if guess != "" {
		note = fmt.Sprintf("(The file is not UTF-8 and was read as %s. If it looks wrong, save it as UTF-8.)\n\n", guess)
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(string(data))
	if text == "" {
		return "\n", ""
	}
	return norm.NFC.String(strings.ToValidUTF8(text, "\ufffd")), note
}

// encodingOf returns nil for UTF-8.
func encodingOf(data []byte) (_ encoding.Encoding, guess string) {
	head := data[:min(len(data), sample)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00") || starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), ""
	case starts("\xff\xfe") || !starts("\xfe\xff") && zeros[1] > len(head)/8 && zeros[0] <= zeros[1]/8:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), ""
	case starts("\xfe\xff") || zeros[0] > len(head)/8 && zeros[1] <= zeros[0]/8:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), ""
	case starts("\xef\xbb\xbf") || utf8.Valid(data):
		return nil, ""
	}
	return legacyEncoding(data)
}

func legacyEncoding(data []byte) (_ encoding.Encoding, guess string) {
	var good, bad, high, paired int
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		i += size
	}
	if good > 2*bad {
		return nil, "" // UTF-8 with a stray byte, which shows as U+FFFD
	}
	head := data[:min(len(data), sample)]
	if bytes.Contains(bytes.ToLower(head[:min(len(head), 1024)]), []byte("<meta")) {
		if declared, name, _ := charset.DetermineEncoding(head, ""); name != "utf-8" && name != "windows-1252" {
			return declared, ""
		}
	}
	for i, b := range head {
		if b >= utf8.RuneSelf {
			high++
			if i > 0 && head[i-1] >= utf8.RuneSelf {
				paired++
			}
		}
	}
	// Western text has its accents one at a time, and a detector often takes
	// a short piece of it for something else. Other scripts come in runs.
	if paired*3 > high && high >= 8 {
		if best, err := chardet.NewTextDetector().DetectBest(head); err == nil {
			if found, name := charset.Lookup(strings.Replace(best.Charset, "GB-", "GB", 1)); found != nil && !strings.HasPrefix(name, "utf") {
				return found, name
			}
		}
		return charmap.Windows1252, "windows-1252"
	}
	return charmap.Windows1252, ""
}
