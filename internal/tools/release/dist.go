package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// dist writes an archive for each target, and SHA256SUMS. An archive holds one
// folder that is laid out as a prefix, so unpacking it is an installation.
func dist(dir, version string, targets []string) error {
	shared, err := shareFiles()
	if err != nil {
		return err
	}
	docs, err := docFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		binary, err := crossBuild(goos, goarch, version)
		if err != nil {
			return fmt.Errorf("build for %s: %w", target, err)
		}
		folder := strings.Join([]string{"git-zerg", version, goos, goarch}, "_")
		name, pack := folder+".tar.gz", packTar
		if goos == "windows" {
			name, pack = folder+".zip", packZip
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, append(append([]file{binary}, shared...), docs...)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(dir, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// crossBuild goes through make, so that the build's flags are written once.
func crossBuild(goos, goarch, version string) (file, error) {
	dir, err := os.MkdirTemp("", "zerg-dist")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(dir)
	build := exec.Command("make", "-s", "build", "BIN="+dir, "VERSION="+version, "GOOS="+goos, "GOARCH="+goarch)
	build.Stdout, build.Stderr = os.Stderr, os.Stderr
	if err := build.Run(); err != nil {
		return file{}, err
	}
	name := "git-zerg"
	if goos == "windows" {
		name += ".exe"
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	return file{"bin/" + name, 0o755, data}, err
}

func docFiles() ([]file, error) {
	var files []file
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "LICENSE*", "docs/*.md", "docs/workflows/*.yml"} {
		paths, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{"share/doc/git-zerg/" + filepath.ToSlash(path), 0o644, data})
		}
	}
	return files, nil
}

// fileTime honours SOURCE_DATE_EPOCH, with which archives are reproducible.
func fileTime() time.Time {
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now().Truncate(time.Second)
}

func packTar(w io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{
			Name:    folder + "/" + f.path,
			Mode:    int64(f.mode),
			Size:    int64(len(f.data)),
			ModTime: fileTime(),
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func packZip(w io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.path, Method: zip.Deflate, Modified: fileTime()}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
