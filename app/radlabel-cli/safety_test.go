package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// manyReports returns a CSV of short reports, all different.
func manyReports(n int) string {
	findings := []string{"A meningioma", "No mass", "An acute infarct", "An aneurysm", "Normal brain"}
	var file strings.Builder
	file.WriteString("ID,Report\n")
	for i := range n {
		fmt.Fprintf(&file, "R%d,%s at %d mm.\n", i, findings[i%len(findings)], i)
	}
	return file.String()
}

// startWork starts a run, and returns when the model is loaded, which is just before the project is opened.
func (d desk) startWork(args []string) *exec.Cmd {
	cmd := d.command(args...)
	pipe, err := cmd.StderrPipe()
	d.must(err)
	d.must(cmd.Start())
	log := bufio.NewScanner(pipe)
	for log.Scan() {
		if strings.HasPrefix(log.Text(), "Model ") {
			break
		}
	}
	return cmd
}

func (d desk) awaitSize(name string, size int) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond / 5) {
		if info, err := os.Stat(d.path(name)); err == nil && info.Size() >= int64(size) {
			return
		}
	}
	d.Fatalf("%s never reached %d bytes", name, size)
}

func TestAKilledRunResumesToTheSameLabels(t *testing.T) {
	t.Parallel()
	const moments = 20
	whole := newDesk(t)
	input, args := manyReports(200), whole.label("in.csv", "out.jsonl", "--project", "p.radlabel")
	whole.write("in.csv", input)
	cmd := whole.startWork(args)
	started := time.Now()
	whole.must(cmd.Wait())
	jitter, want, size := time.Since(started)/10, whole.read("out.jsonl"), len(whole.read("p.radlabel"))

	random, resumed := rand.New(rand.NewPCG(1, 2)), 0
	for kills := 0; kills < moments; {
		d := newDesk(t)
		d.write("in.csv", input)
		d.write("out.jsonl", "old")
		cmd := d.startWork(args)
		d.awaitSize("p.radlabel", min(size, random.IntN(size*9/8))) // so that kills spread over the work on any machine
		time.Sleep(time.Duration(random.Float64() * random.Float64() * float64(jitter)))
		_ = cmd.Process.Kill()
		if cmd.Wait() == nil { // it had finished
			jitter /= 2
			continue
		}
		kills++
		if got := d.read("out.jsonl"); got != "old" && got != want {
			t.Fatalf("kill %d left %d bytes of %d", kills, len(got), len(want))
		}
		if strings.Contains(d.succeeds(args...), "Resuming") {
			resumed++
		}
		if files := d.files(); files["out.jsonl"] != want || len(files) != 3 {
			t.Fatalf("after kill %d the labels are the same: %v; there are %d files", kills, files["out.jsonl"] == want, len(files))
		}
	}
	if t.Logf("%d of %d runs resumed from saved labels", resumed, moments); resumed == 0 {
		t.Error("no kill came after the first labels were saved")
	}
}

func TestAnInterruptedRunLeavesNoFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl+C")
	}
	d := newDesk(t)
	d.write("in.csv", manyReports(50000))
	cmd := d.startWork(d.label("in.csv", "out.xlsx"))
	d.must(cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitStopped || len(d.files()) != 1 {
		t.Errorf("it ended with %v and %d files", cmd.ProcessState, len(d.files()))
	}
}

func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("the size of files cannot be limited")
	}
	d := newDesk(t)
	d.write("in.csv", manyReports(200))
	for _, out := range []string{"old.csv", "old.xlsx", "old.jsonl"} {
		d.write(out, "an earlier export")
		cmd := d.command(d.label("in.csv", out)...)
		cmd.Path, cmd.Args = shell, append([]string{"sh", "-c", `ulimit -f 4 && exec "$@"`, "sh"}, cmd.Args...)
		d.refuses(cmd, out, "the disk is full; free some space")
	}
}

// writeLargeWorkbook writes texts that pass the 16 MB at which excelize spills to a temporary file.
func (d desk) writeLargeWorkbook(name, secret string) {
	book := excelize.NewFile()
	defer book.Close()
	d.must(book.SetSheetRow("Sheet1", "A1", &[]string{"ID", "Report", "Other"}))
	filler := strings.Repeat(secret+" was seen. ", 30000/len(secret+" was seen. "))
	for i := range 700 {
		id := fmt.Sprint("R", i)
		d.must(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]string{id, fmt.Sprintf("%s has a mass of %d mm.", secret, i%20), id + filler}))
	}
	d.must(book.SaveAs(d.path(name)))
}

func TestReportTextStaysOutOfTemporaryFoldersAndLogs(t *testing.T) {
	t.Parallel()
	const secret = "Zebedee Quillfeather"
	d, elsewhere := newDesk(t), t.TempDir()
	d.writeLargeWorkbook("in.xlsx", secret)
	for name := range strings.FieldsSeq("TMPDIR TMP TEMP SQLITE_TMPDIR HOME USERPROFILE APPDATA LOCALAPPDATA XDG_CACHE_HOME XDG_CONFIG_HOME") {
		d.env = append(d.env, name+"="+elsewhere)
	}
	// A file that is made and removed again still changes its folder's time.
	longAgo := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	d.must(os.Chtimes(elsewhere, longAgo, longAgo))

	log := d.succeeds(d.label("in.xlsx", "out.xlsx", "--text-column", "Report", "--project", "p.radlabel", "--bold-evidence", "--evidence-columns")...)
	log += d.succeeds(d.label("in.xlsx", "out.xlsx", "--text-column", "Report")...)
	if strings.Contains(log, "Zebedee") || strings.Contains(log, "has a mass") || len(d.files()) != 3 {
		t.Errorf("there are %d files, and the log is:\n%s", len(d.files()), log)
	}
	if info, err := os.Stat(elsewhere); err != nil || !info.ModTime().Equal(longAgo) {
		t.Errorf("the temporary or home folder was written to: %v", err)
	}
}
