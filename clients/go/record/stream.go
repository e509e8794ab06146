package record

import (
	"encoding/binary"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// stream is the chance of one entry: SHA-256 in counter mode, read as 32-bit words.
type stream struct {
	prefix []byte
	blocks uint32
	unread []byte
}

func newStream(label string, seed []byte, count int) *stream {
	prefix := slices.Concat([]byte(label), []byte{byte(len(seed))}, seed)
	return &stream{prefix: binary.BigEndian.AppendUint32(prefix, uint32(count))}
}

func (s *stream) word() uint32 {
	if len(s.unread) == 0 {
		s.unread = hash(s.prefix, binary.BigEndian.AppendUint32(nil, s.blocks))
		s.blocks++
	}
	word := binary.BigEndian.Uint32(s.unread)
	s.unread = s.unread[4:]
	return word
}

// below skips the few largest words, which would favour the small results.
func (s *stream) below(n uint64) uint64 {
	for {
		if word := uint64(s.word()); word < 1<<32-(1<<32)%n {
			return word % n
		}
	}
}

func (s *stream) take(cards *[]pb.Card) pb.Card {
	index := int(s.below(uint64(len(*cards))))
	card := (*cards)[index]
	*cards = slices.Delete(*cards, index, index+1)
	return card
}
