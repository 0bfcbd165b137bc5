package home

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode"
)

const (
	tokenFile      = "token"
	credentialFile = "credential.json"
	clientsFile    = "clients.json"
	secretsVersion = 1

	credentialSize = 32
	minTokenLength = 16
)

// NewToken returns a fresh bearer token.
func NewToken() string { return "tabrein_" + rand.Text() }

// Digest is what stands for a token wherever the token itself is not needed.
func Digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Token returns the owner's bearer token.
func (d Dir) Token() (string, error) {
	path := d.Path(tokenFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", notSetUp(path)
	} else if err != nil {
		return "", storageFault("read", path, err)
	}
	token := strings.TrimSpace(string(data))
	if len(token) < minTokenLength || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return "", damaged(path)
	}
	return token, nil
}

// Credential returns the secret that the broker and the extension share.
func (d Dir) Credential() ([]byte, error) {
	path := d.Path(credentialFile)
	var credential []byte
	switch found, err := Load(path, secretsVersion, &credential); {
	case err != nil:
		return nil, err
	case !found:
		return nil, notSetUp(path)
	case len(credential) != credentialSize:
		return nil, damaged(path)
	}
	return credential, nil
}

func (d Dir) ensureToken() error {
	path := d.Path(tokenFile)
	if missing(path) {
		return WriteFile(path, []byte(NewToken()+"\n"))
	}
	if _, err := d.Token(); err != nil {
		return err
	}
	return keepPrivate(path)
}

func (d Dir) ensureCredential() error {
	path := d.Path(credentialFile)
	if missing(path) {
		credential := make([]byte, credentialSize)
		_, _ = rand.Read(credential) // never fails
		return Save(path, secretsVersion, credential)
	}
	if _, err := d.Credential(); err != nil {
		return err
	}
	return keepPrivate(path)
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func keepPrivate(path string) error {
	if err := restrict(path, false); err != nil {
		return storageFault("protect", path, err)
	}
	return nil
}

// IssueToken returns a new token for one client, good for /mcp only. It
// replaces the client's earlier one. Only its [Digest] is stored.
func (d Dir) IssueToken(client string) (string, error) {
	token := NewToken()
	if err := d.changeClients(func(c map[string]string) { c[client] = Digest(token) }); err != nil {
		return "", err
	}
	return token, nil
}

// RevokeToken ends a client's token, if it has one, also in a running broker.
func (d Dir) RevokeToken(client string) error {
	if missing(d.Path(clientsFile)) {
		return nil
	}
	return d.changeClients(func(c map[string]string) { delete(c, client) })
}

// Clients maps each client that has a token to that token's [Digest].
func (d Dir) Clients() (map[string]string, error) {
	var clients map[string]string
	_, err := Load(d.Path(clientsFile), secretsVersion, &clients)
	if clients == nil {
		clients = map[string]string{}
	}
	return clients, err
}

func (d Dir) changeClients(change func(map[string]string)) error {
	return d.locked(func() error {
		clients, err := d.Clients()
		if err != nil {
			return err
		}
		change(clients)
		return Save(d.Path(clientsFile), secretsVersion, clients)
	})
}
