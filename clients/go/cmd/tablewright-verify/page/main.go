// Page writes the verifier as one HTML file that needs no network. In the module's folder, run:
//
//	go run ./cmd/tablewright-verify/page > verify.html
//
// The same sources and the same release of Go always give the same bytes.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
)

const (
	module      = "github.com/tablewright/tablewright/clients/go"
	wasmPackage = module + "/cmd/tablewright-verify/page/wasm"
)

var (
	//go:embed page.html
	layout embed.FS
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

func main() {
	log.SetFlags(0)
	if err := writePage(); err != nil {
		log.Fatal("Cannot build the page: ", err)
	}
}

func writePage() error {
	scratch, err := os.MkdirTemp("", "tablewright-verify")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	overlay, err := overlayWithoutGRPC(scratch)
	if err != nil {
		return err
	}
	wasm, err := buildWasm(scratch, overlay)
	if err != nil {
		return err
	}
	root, err := runGo("env", "GOROOT")
	if err != nil {
		return err
	}
	runtime, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	licences, err := licencesOf(root, overlay)
	if err != nil {
		return err
	}
	parts := map[string]string{"Style": style, "Runtime": string(runtime), "Script": script, "Wasm": wasm, "Licences": licences}
	for name, text := range parts {
		// A browser does this before it hashes a script, and Git on Windows may have checked out CRLF.
		parts[name] = strings.ReplaceAll(text, "\r\n", "\n")
	}
	page, err := template.New("page.html").Funcs(template.FuncMap{"hash": hashSource}).ParseFS(layout, "page.html")
	if err != nil {
		return err
	}
	return page.Execute(os.Stdout, parts)
}

// overlayWithoutGRPC gives the flag that hides the service's stubs. They share a package with the
// messages, and would bring in all of gRPC.
func overlayWithoutGRPC(scratch string) (flag string, _ error) {
	stubs, err := runGo("list", "-f", "{{.Dir}}", module+"/tablewrightv1")
	if err != nil {
		return "", err
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(stubs, "referee_grpc.pb.go"): ""}})
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "overlay.json")
	return "-overlay=" + path, os.WriteFile(path, overlay, 0o600)
}

// buildWasm gives the program compressed, and in base64.
func buildWasm(scratch, overlay string) (string, error) {
	path := filepath.Join(scratch, "verifier.wasm")
	if _, err := runGo("build", overlay, "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, wasmPackage); err != nil {
		return "", err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write(wasm); err != nil {
		return "", err
	}
	err = packer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

// licencesOf gives those of Go and of each library in the program, which ask to go with every copy.
func licencesOf(root, overlay string) (string, error) {
	listed, err := runGo("list", overlay, "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", wasmPackage)
	if err != nil {
		return "", err
	}
	libraries := slices.Compact(slices.Sorted(strings.SplitSeq(listed, "\n")))
	var licences strings.Builder
	for _, library := range append([]string{"Go " + root}, libraries...) {
		name, folder, _ := strings.Cut(library, " ")
		// Some systems' packages of Go keep its licence elsewhere.
		if text, err := os.ReadFile(filepath.Join(folder, "LICENSE")); err == nil {
			fmt.Fprintf(&licences, "%s\n\n%s\n", name, text)
		}
	}
	return licences.String(), nil
}

// hashSource lets a Content-Security-Policy allow just this script or style.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func runGo(arguments ...string) (string, error) {
	command := exec.Command("go", arguments...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", arguments[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
