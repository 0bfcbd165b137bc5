package policy

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// Masked stands for a secret.
const Masked = "••••••"

// A shorter secret is masked only where it is a whole value.
const minSecretWithin = 4

type secrecy int

const (
	open secrecy = iota
	secret
	password
)

var (
	passwordWords = setOf("password passwd pass pwd pw passphrase passcode passwort kennwort")
	secretWords   = setOf("secret token csrf xsrf nonce sectok otp totp pin cvv cvc csc ssn authorization apikey cardnumber ccnumber credential credentials")
	cardNumber    = regexp.MustCompile(`\b\d(?:[ -]?\d){12,18}\b`)
)

func secretKey(key string) secrecy {
	name := words(key)
	switch {
	case passwordWords.any(name):
		return password
	case secretWords.any(name) || secretWords[strings.Join(name, "")]:
		return secret
	}
	return open
}

// CarriesPassword reports whether a request has a password in it.
func (e *Effect) CarriesPassword() bool {
	return slices.ContainsFunc(e.Params, func(p Param) bool { return p.Value != "" && secretKey(p.leaf()) == password })
}

// Mask hides a value if its key names a secret, and else the known secrets and
// the card numbers within it.
func Mask(key, value string, secrets []string) string {
	if value != "" && (secretKey(key) != open || slices.Contains(secrets, value)) {
		return Masked
	}
	for _, s := range secrets {
		if len(s) >= minSecretWithin {
			value = strings.NewReplacer(s, Masked, base64.StdEncoding.EncodeToString([]byte(s)), Masked).Replace(value)
		}
	}
	return cardNumber.ReplaceAllStringFunc(value, func(digits string) string {
		if luhn(digits) {
			return Masked
		}
		return digits
	})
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
