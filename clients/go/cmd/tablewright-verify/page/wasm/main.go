//go:build js && wasm

// Wasm is the verifier inside the page. It gives page.js two functions, in the global `verifier`.
package main

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"syscall/js"

	"github.com/tablewright/tablewright/clients/go/cmd/tablewright-verify/internal/report"
)

// noKey is for the page alone, whose field for a key is folded away.
const noKey = "You gave no key, so nothing shows that a key below is yours. Add your own, and check again."

func main() {
	js.Global().Set("verifier", map[string]any{"roleOf": js.FuncOf(roleOf), "verify": js.FuncOf(verify)})
	select {}
}

// roleOf takes a Uint8Array.
func roleOf(_ js.Value, arguments []js.Value) any {
	return report.RoleOf(contentOf(arguments[0]))
}

// verify takes a report.Request in JSON, and a Map from the files' names to their bytes. It answers in JSON.
func verify(_ js.Value, arguments []js.Value) any {
	request := report.Request{Open: func(name string) (io.ReadCloser, error) {
		file := arguments[1].Call("get", name)
		if file.IsUndefined() {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		return io.NopCloser(contentOf(file)), nil
	}}
	if err := json.Unmarshal([]byte(arguments[0].String()), &request); err != nil {
		panic(err)
	}
	result, games := report.New(request), []report.Telling{}
	for _, game := range result.Games {
		told := game.Tell()
		if game.Signing != nil && len(request.PlayerKeys) == 0 {
			told.Keys = []report.Remark{{Text: noKey, IsWarning: true}}
		}
		games = append(games, told)
	}
	answer, err := json.Marshal(map[string]any{"games": games, "brokenRounds": result.BrokenRounds(), "errors": result.Errors, "summary": result.Summary()})
	if err != nil {
		panic(err)
	}
	return string(answer)
}

func contentOf(array js.Value) io.Reader {
	content := make([]byte, array.Length())
	js.CopyBytesToGo(content, array)
	return bytes.NewReader(content)
}
