package proc

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

const (
	// grace is how long a command has to tidy up once told to end. git removes its lock files in that time.
	grace = time.Second
	// gentleGrace is the same for a gentle program.
	gentleGrace = 10 * time.Second
	// pipeWait is how long to wait on a pipe held by a process that left the command's group.
	pipeWait = 200 * time.Millisecond
)

type job struct {
	cmd     *exec.Cmd
	timeout time.Duration
	// streams take stdout and stderr. A single one takes both, in the order written.
	streams []stream
	// guarded starts a second process that ends the whole group, not just its leader, if gd is killed.
	guarded bool
	// gentle is Program.Gentle.
	gentle bool
}

// supervise runs a job and returns its exit status, or -1 and the reason why it was ended or never began.
func supervise(ctx context.Context, j job) (int, error) {
	if err := ctx.Err(); err != nil {
		return -1, err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	if j.timeout > 0 {
		defer time.AfterFunc(j.timeout, func() { end(ErrTimeout) }).Stop()
	}

	// Linux signals the child when the thread that started it ends, so that thread is held.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pipes, g, err := j.start()
	defer closeAll(pipes)
	if err != nil {
		return -1, err
	}
	var readers sync.WaitGroup
	for i, s := range j.streams {
		readers.Go(func() {
			if err := s.drain(pipes[i]); err != nil {
				end(err)
			}
		})
	}

	exited := make(chan error, 1)
	go func() { exited <- j.cmd.Wait() }()
	select {
	case err = <-exited:
	case <-ctx.Done():
		g.interrupt(j.gentle)
		wait := grace
		if j.gentle {
			wait = gentleGrace
		}
		force := time.AfterFunc(wait, g.kill)
		err = <-exited
		force.Stop()
	}
	g.kill()
	g.release()
	for _, pipe := range pipes {
		_ = pipe.SetReadDeadline(time.Now().Add(pipeWait))
	}
	readers.Wait()

	switch {
	case ctx.Err() != nil:
		return -1, context.Cause(ctx)
	case j.cmd.ProcessState == nil:
		return -1, err
	}
	return exitStatus(j.cmd.ProcessState), nil
}

// start gives the command pipes of gd's own, because with those of os/exec, Wait would wait for its children too.
func (j job) start() ([]*os.File, *group, error) {
	var reads, writes []*os.File
	defer func() { closeAll(writes) }()
	for range j.streams {
		r, w, err := os.Pipe()
		if err != nil {
			return reads, nil, err
		}
		reads, writes = append(reads, r), append(writes, w)
	}
	j.cmd.Stdout, j.cmd.Stderr = writes[0], writes[len(writes)-1]
	j.cmd.WaitDelay = pipeWait
	g, err := startGroup(j.cmd, j.guarded, j.gentle)
	return reads, g, err
}

func closeAll(files []*os.File) {
	for _, f := range files {
		f.Close()
	}
}
