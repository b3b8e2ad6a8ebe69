package runner

import (
	"maps"
	"slices"
	"strings"
)

// mostStreams bounds memory. Workspaces beyond it share one stream, which loses little unless they run at once.
const mostStreams = 64

// A Reader takes a command's output line by line, in bounded memory. Its zero value is ready for use.
type Reader struct {
	total  Report
	causes causes
	// saidNone and saidSome are what lines that belong to no known runner say about tests having run.
	saidNone, saidSome bool

	main    stream
	streams map[string]*stream
	scratch []byte
}

// A stream is the lines of one workspace or Go package, which may come mixed with those of others.
type stream struct {
	runs    map[Name]*run
	failure failure
	// events says that the lines come from `go test -json`.
	events bool
}

// Line takes the next line, with or without its line ending.
func (r *Reader) Line(line string) {
	workspace, line := r.cutWorkspace(visible(line))
	if strings.HasPrefix(line, `{"`) && r.goEvent(line) {
		return
	}
	r.read(r.stream(workspace), line)
}

func (r *Reader) stream(key string) *stream {
	if s := r.streams[key]; s != nil {
		return s
	}
	if key == "" || len(key) > longestPrefix || len(r.streams) == mostStreams {
		return &r.main
	}
	if r.streams == nil {
		r.streams = map[string]*stream{}
	}
	s := &stream{}
	r.streams[strings.Clone(key)] = s
	return s
}

func (r *Reader) read(s *stream, line string) {
	text := strings.TrimLeft(line, " \t")
	if text == "" {
		return
	}
	for _, sign := range signsByFirstByte()[text[0]] {
		if match := sign.match(line, text); match != nil {
			sign.read(r.run(s, sign.runner), match)
			return
		}
	}
	s.failure.read(text)
	r.readOther(text)
}

func (r *Reader) run(s *stream, runner Name) *run {
	if s.runs == nil {
		s.runs = map[Name]*run{}
	}
	if s.runs[runner] == nil {
		s.runs[runner] = &run{reader: r, stream: s, runner: runner}
	}
	return s.runs[runner]
}

// Report sums up the lines so far.
func (r *Reader) Report() Report {
	var report Report
	report.add(r.total)
	causes := r.causes
	r.main.addUnfinished(&report, &causes)
	for _, key := range slices.Sorted(maps.Keys(r.streams)) {
		r.streams[key].addUnfinished(&report, &causes)
	}
	if !report.Known() && r.saidNone && !r.saidSome {
		report.Runners = []Name{Other}
	}
	if report.NothingRan() && r.saidSome {
		report.Uncounted = true
	}
	report.MissingName = causes.onlyMissing(report)
	return report
}

// addUnfinished adds the runs that ended with no summary, as after a crash.
func (s *stream) addUnfinished(report *Report, causes *causes) {
	causes.add(s.failure)
	for _, runner := range slices.Sorted(maps.Keys(s.runs)) {
		if run := s.runs[runner]; run.started {
			report.add(run.seen)
			report.add(Report{Runners: []Name{runner}, Uncounted: true})
		}
	}
}
