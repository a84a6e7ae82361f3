package commit

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"os"
	"sort"
	"syscall"
)

// A pack is a file of many objects, with the index that says where each starts.
type pack struct {
	*store
	index, data io.ReaderAt
	idSize      int
}

// readPacked reads an object from the pack whose files have this name before their extensions.
func (s *store) readPacked(stem string, id ID) ([]byte, error) {
	const flags = os.O_RDONLY | syscall.O_NONBLOCK // so that a named pipe cannot hang the call
	index, err := os.OpenFile(stem+".idx", flags, 0)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	p := pack{store: s, index: index, idSize: len(id)}
	offset, err := p.find(id)
	if err != nil {
		return nil, err
	}
	data, err := os.OpenFile(stem+".pack", flags, 0)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	p.data = data
	return p.readAt(offset, 0)
}

// indexBytes reads a part of the index. What cannot be read is zeros, which lead to no object.
func (p pack) indexBytes(offset int64, size int) []byte {
	part := make([]byte, size)
	_, _ = p.index.ReadAt(part, offset)
	return part
}

func (p pack) indexNumber(offset int64) int64 {
	return int64(binary.BigEndian.Uint32(p.indexBytes(offset, 4)))
}

// find returns where an object starts. After its header, the index has for each first byte the number of ids up to
// it, and then a table each of the sorted ids, their checksums, their offsets, and the offsets beyond 2 GiB.
func (p pack) find(id ID) (int64, error) {
	const (
		header   = "\xfftOc\x00\x00\x00\x02"
		counts   = int64(len(header))
		ids      = counts + 256*4
		farAhead = 1 << 31
	)
	if string(p.indexBytes(0, len(header))) != header {
		return 0, errUnreadable
	}
	size, first := int64(p.idSize), int64(0)
	if id[0] > 0 {
		first = p.indexNumber(counts + 4*int64(id[0]-1))
	}
	end, total := p.indexNumber(counts+4*int64(id[0])), p.indexNumber(counts+4*255)
	at, found := sort.Find(int(max(end-first, 0)), func(i int) int {
		return bytes.Compare([]byte(id), p.indexBytes(ids+(first+int64(i))*size, p.idSize))
	})
	if !found {
		return 0, errUnreadable
	}
	offsets := ids + total*(size+4)
	offset := p.indexNumber(offsets + 4*(first+int64(at)))
	if offset >= farAhead {
		offset = int64(binary.BigEndian.Uint64(p.indexBytes(offsets+4*total+8*(offset-farAhead), 8)))
	}
	return offset, nil
}

// The types of entry that hold changes to another object.
const (
	deltaByOffset = 6
	deltaByID     = 7
)

// readAt reads the entry at an offset. depth counts the deltas that have led to it.
func (p pack) readAt(offset int64, depth int) ([]byte, error) {
	const deepest = 4095 // git's own limit
	if offset <= 0 || depth > deepest {
		return nil, errUnreadable
	}
	entry := bufio.NewReaderSize(io.NewSectionReader(p.data, offset, math.MaxInt64-offset), 1024)
	header, err := binary.ReadUvarint(entry) // the type is in the first byte, among the bits of the size
	if err != nil {
		return nil, err
	}
	var baseOffset int64
	switch header >> 4 & 7 {
	case deltaByOffset:
		baseOffset = offset - readDistance(entry)
	case deltaByID:
		id := make([]byte, p.idSize)
		_, _ = io.ReadFull(entry, id)
		baseOffset, _ = p.find(ID(id)) // no entry starts at 0
	default:
		return p.inflate(entry)
	}
	delta, err := p.inflate(entry)
	if err != nil {
		return nil, err
	}
	base, err := p.readAt(baseOffset, depth+1)
	if err != nil {
		return nil, err
	}
	return applyDelta(base, delta)
}

// readDistance reads how far back a delta's base is: seven bits to a byte, the highest first.
func readDistance(entry io.ByteReader) int64 {
	distance := int64(-1)
	for {
		next, _ := entry.ReadByte() // the end of the file ends the number
		distance = (distance+1)<<7 | int64(next&0x7f)
		if next&0x80 == 0 {
			return distance
		}
	}
}

// applyDelta makes an object from another. A delta is the two sizes, and then steps that each copy a part of the
// base or add bytes of their own.
func applyDelta(base, delta []byte) ([]byte, error) {
	steps := bytes.NewBuffer(delta)
	_, _ = binary.ReadUvarint(steps)
	wanted, err := binary.ReadUvarint(steps)
	if err != nil || wanted > maxObject {
		return nil, errUnreadable
	}
	result := make([]byte, 0, wanted)
	for steps.Len() > 0 && uint64(len(result)) < wanted {
		step, _ := steps.ReadByte()
		if step&0x80 == 0 {
			result = append(result, steps.Next(int(step))...)
			continue
		}
		start := readSparse(steps, step&0x0f)
		size := readSparse(steps, step>>4&0x07)
		if size == 0 {
			size = 1 << 16
		}
		if start+size > int64(len(base)) {
			return nil, errUnreadable
		}
		result = append(result, base[start:start+size]...)
	}
	if uint64(len(result)) != wanted {
		return nil, errUnreadable
	}
	return result, nil
}

// readSparse reads a number, lowest byte first, of which only the bytes that have a bit in present are written.
func readSparse(steps io.ByteReader, present byte) int64 {
	var number int64
	for i := range 4 {
		if present>>i&1 == 1 {
			next, _ := steps.ReadByte()
			number |= int64(next) << (8 * i)
		}
	}
	return number
}
