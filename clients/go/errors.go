package tablewright

import (
	"errors"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The kinds of [Error], for [errors.Is]. Every Error is of exactly one.
var (
	// ErrUnavailable means that the retries ran out. The call may or may not have taken effect.
	ErrUnavailable = errors.New("tablewright: unavailable")
	// ErrInvalidRequest means a malformed request, an impossible state or a broken seal.
	ErrInvalidRequest = errors.New("tablewright: invalid request")
	// ErrIllegalAction means that the rules forbid it at this position, or the table does, as in a paused game.
	ErrIllegalAction = errors.New("tablewright: illegal action")
	// ErrStaleState means that the game has moved on. Call [Game.CatchUp], and choose again.
	ErrStaleState = errors.New("tablewright: stale state")
	// ErrUnauthenticated means a missing or wrong API key.
	ErrUnauthenticated = errors.New("tablewright: unauthenticated")
	// ErrPermissionDenied means a wrong or replaced token, or a token or an API key that may not do this.
	ErrPermissionDenied = errors.New("tablewright: permission denied")
	// ErrNotFound means that the log has no such game, or has moved it to an archive.
	ErrNotFound = errors.New("tablewright: not found")
	// ErrAlreadyExists means that the request id has been used with other arguments.
	ErrAlreadyExists = errors.New("tablewright: already exists")
	// ErrLimitExceeded means that the request is past a fixed limit.
	ErrLimitExceeded = errors.New("tablewright: limit exceeded")
	// ErrDataLoss means that the log has lost entries, or has others in their place. Save the receipt: it is the proof.
	ErrDataLoss = errors.New("tablewright: data loss")
	// ErrServerFault is any other failure of the server, or of a plug-in's code.
	ErrServerFault = errors.New("tablewright: server fault")
)

// ErrClosed is the error of every call and watch after [Client.Close].
var ErrClosed = errors.New("tablewright: the client is closed")

var kinds = map[codes.Code]error{
	codes.InvalidArgument:    ErrInvalidRequest,
	codes.FailedPrecondition: ErrIllegalAction,
	codes.Aborted:            ErrStaleState,
	codes.Unauthenticated:    ErrUnauthenticated,
	codes.PermissionDenied:   ErrPermissionDenied,
	codes.NotFound:           ErrNotFound,
	codes.AlreadyExists:      ErrAlreadyExists,
	codes.ResourceExhausted:  ErrLimitExceeded,
	codes.DataLoss:           ErrDataLoss,
}

// Error is a call that was refused, or that got no answer in time.
type Error struct {
	// Code is the gRPC status.
	Code codes.Code
	// Reason is the stable cause. It is unspecified if the server gave none, one newer than this client,
	// or a plug-in's own code.
	Reason pb.Reason
	// ReasonName is the cause as the server sent it, such as "MUST_FOLLOW_SUIT" or a plug-in's own
	// code. It is empty if there was none.
	ReasonName string
	// Message is a sentence for the player. Its wording may change between releases.
	Message string
}

// Error gives the kind, the reason and the sentence.
func (e *Error) Error() string {
	cause := e.ReasonName
	if cause == "" {
		cause = e.Code.String()
	}
	return e.kind().Error() + " (" + cause + "): " + e.Message
}

// Is reports whether the target is this error's kind.
func (e *Error) Is(target error) bool { return target == e.kind() }

func (e *Error) kind() error {
	if e.isTransient() {
		return ErrUnavailable
	}
	if kind, ok := kinds[e.Code]; ok {
		return kind
	}
	return ErrServerFault
}

func (e *Error) isTransient() bool {
	switch e.Code {
	case codes.Unavailable, codes.DeadlineExceeded:
		return true
	case codes.Canceled, codes.Unknown, codes.Internal:
		return e.ReasonName == "" // Not the referee's word, but a broken connection or proxy.
	default:
		return e.Reason == pb.Reason_REASON_OVERLOADED
	}
}

func fromStatus(err error) *Error {
	if own := (*Error)(nil); errors.As(err, &own) {
		return own
	}
	failure := status.Convert(err)
	e := &Error{Code: failure.Code(), Message: failure.Message()}
	for _, detail := range failure.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == "tablewright" {
			e.ReasonName = info.GetReason()
			e.Reason = pb.Reason(pb.Reason_value["REASON_"+e.ReasonName])
		}
	}
	return e
}

// reasonOf is unspecified for anything but an [Error].
func reasonOf(err error) pb.Reason {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Reason
	}
	return pb.Reason_REASON_UNSPECIFIED
}

// refusal is one that the client can give without asking the server.
func refusal(code codes.Code, reason pb.Reason, message string) *Error {
	return &Error{code, reason, reason.String()[len("REASON_"):], message}
}
