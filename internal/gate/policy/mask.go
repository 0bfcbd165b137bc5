package policy

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"tabrein/internal/lazy"
)

// Masked stands for a secret.
const Masked = "••••••"

// A shorter secret is masked only where it is a whole value.
const minSecretWithin = 4

var (
	passwordWords = setOf("password passwd pass pwd pw passphrase passcode passwort kennwort")
	secretWords   = setOf("secret token csrf xsrf nonce sectok otp totp pin cvv cvc csc ssn authorization apikey cardnumber ccnumber credential credentials",
		"jwt sessionid accesskey privatekey")
	secretPhrase = lazy.Regexp(`passwor[dt]|(secret|token)\b|\b(passord|contraseña|mot de passe|senha|api ?key|card ?(number|no)|` +
		`(security|verification|one time|recovery|authentication|sms|digit) ?code|social security|2fa)\b`)
	// These also match "author" and "postcode", which a prompt must show.
	credentialPhrase = lazy.Regexp(`(?i)cookie|auth|passw|pwd|session|sid$|key|signature|sig$|csrf|xsrf|jwt|credential|code$|^state$|otp`)

	cardNumber = lazy.Regexp(`\b\d(?:[ -]?\d){12,18}\b`)
	userInfo   = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@]+@`)
	parameter  = regexp.MustCompile(`[?&#;] *([^=&#?\s]+)=`)
)

func namesPassword(key string) bool { return passwordWords.any(words(key)) }

func namesSecret(key string) bool {
	name := words(key)
	return passwordWords.any(name) || secretWords.any(name) || secretWords[strings.Join(name, "")] || secretPhrase().MatchString(strings.Join(name, " ")+"\n"+strings.ToLower(key))
}

func namesCredential(key string) bool { return credentialPhrase().MatchString(key) || namesSecret(key) }

// Secret reports whether what goes into a field is a secret, by the field's
// label or because it has the form of a card's number, even a mistyped one.
func Secret(label, value string) bool {
	return namesSecret(label) || (value != "" && cardNumber().FindString(value) == value)
}

// CarriesPassword reports whether a request has a password in it.
func (e *Effect) CarriesPassword() bool {
	return slices.ContainsFunc(e.Params, func(p Param) bool { return p.Value != "" && namesPassword(p.leaf()) })
}

// Mask hides a value if its key names a secret, and else the known secrets and
// the card numbers within it.
func Mask(key, value string, secrets []string) string {
	if value != "" && (namesSecret(key) || slices.Contains(secrets, value)) {
		return Masked
	}
	return cardNumber().ReplaceAllStringFunc(MaskKnown(value, secrets), func(digits string) string {
		if luhn(digits) {
			return Masked
		}
		return digits
	})
}

// MaskKnown hides these secrets within text, as they are and in base64.
func MaskKnown(text string, secrets []string) string {
	for _, s := range secrets {
		if len(s) >= minSecretWithin {
			text = strings.ReplaceAll(text, base64.StdEncoding.EncodeToString([]byte(s)), Masked)
			text = strings.ReplaceAll(text, s, Masked)
		}
	}
	return text
}

// MaskHeader hides a header's value if it is a credential, and else what
// [MaskAddress] does: Location and Referer hold addresses.
func MaskHeader(name, value string) string {
	if namesCredential(name) {
		return Masked
	}
	return MaskAddress(value)
}

// MaskAddress hides an address's password, and its parameters that are credentials.
func MaskAddress(address string) string { return maskAddresses(address, "&#") }

// MaskAddressesIn is [MaskAddress] for each address in prose or Markdown.
func MaskAddressesIn(text string) string { return maskAddresses(text, "&#) \t\n\f\r") }

// maskAddresses looks inside the values that it keeps, since one may be an
// address itself. Any character of ends closes a value.
func maskAddresses(text, ends string) string {
	text = userInfo.ReplaceAllString(text, "${1}"+Masked+"@")
	var b strings.Builder
	for {
		at := parameter.FindStringSubmatchIndex(text)
		if at == nil {
			return b.String() + text
		}
		name := unescape(text[at[2]:at[3]])
		b.WriteString(text[:at[1]])
		if text = text[at[1]:]; namesCredential(name) {
			b.WriteString(Masked)
			text = strings.TrimLeftFunc(text, func(r rune) bool { return !strings.ContainsRune(ends, r) })
		}
	}
}

func luhn(number string) bool {
	sum, double := 0, false
	for _, c := range slices.Backward([]byte(number)) {
		if c < '0' {
			continue
		}
		digit := int(c - '0')
		if double {
			digit = digit*2%10 + digit/5
		}
		sum, double = sum+digit, !double
	}
	return sum%10 == 0
}
