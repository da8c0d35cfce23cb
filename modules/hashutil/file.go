package hashutil

import (
	"encoding/base64"
	"os"
	"slices"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/digest"
	"brine/internal/function"
	"brine/modules"
	"brine/modules/fetch"
	"brine/modules/file"
)

type digestFileArgs struct {
	Path string `arg:"infile,required" doc:"The file."`
	algorithmArgs
}

func digestFile(_ *modules.Host, a digestFileArgs) (string, error) {
	sum, err := fetch.SumFile(a.Algorithm, a.Path)
	return sum.Hex, err
}

// bytesPerLine gives the 76 characters of a line in MIME.
const bytesPerLine = 57

func base64Lines(data []byte) string {
	var lines []byte
	for chunk := range slices.Chunk(data, bytesPerLine) {
		lines = append(base64.StdEncoding.AppendEncode(lines, chunk), '\n')
	}
	return string(lines)
}

type encodeFileArgs struct {
	Path string `arg:"fname,required" doc:"The file."`
}

func encodeFile(_ *modules.Host, a encodeFileArgs) (string, error) {
	content, err := os.Open(a.Path)
	if err != nil {
		return "", err
	}
	defer content.Close()
	data, err := fetch.ReadText(content, a.Path)
	return base64Lines([]byte(data)), err
}

type decodeFileArgs struct {
	textArgs
	Path string `arg:"outfile,required" doc:"The file to write."`
}

func decodeFile(h *modules.Host, a decodeFileArgs) (bool, error) {
	decoded, err := digest.FromBase64(a.Text)
	if err != nil {
		return false, err
	}
	var content string
	if err := function.Convert(&content, decoded); err != nil {
		return false, err
	}
	return true, atomicfile.Replace(a.Path, strings.NewReader(content), atomicfile.Options{NewMode: 0o666 &^ file.Umask(h)})
}
