package npz

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// The records are those of PKWARE's APPNOTE, section 4.3.
const (
	localSignature     uint32 = 0x04034b50
	centralSignature   uint32 = 0x02014b50
	endSignature       uint32 = 0x06054b50
	end64Signature     uint32 = 0x06064b50
	locator64Signature uint32 = 0x07064b50

	zip64Version uint16 = 45
	madeOnUnix          = 3<<8 | zip64Version
	utf8Names    uint16 = 1 << 11
	fixedDate    uint16 = 1<<5 | 1 // 1 January 1980, so that equal data gives equal bytes
	readableFile uint32 = 0o100644 << 16
	zip64Tag     uint16 = 1

	seeZip64 = math.MaxUint32 // in a 32-bit field: the value is in the zip64 record
)

// An entry is one file of the archive.
type entry struct {
	name         string
	offset, size int64
	crc          uint32
}

// A directory lays out the files of an archive, one after the other.
type directory struct {
	entries []entry
	size    int64
}

// add takes note of an array, and returns all that goes before its data. The length of that depends on the name alone.
func (d *directory) add(name string, header []byte, dataSize int64, dataCRC uint32) []byte {
	e := entry{
		name + ".npy", d.size, int64(len(header)) + dataSize, joinCRC(crc32.ChecksumIEEE(header), dataCRC, dataSize),
	}
	// As in NumPy's own files, the local header always has room for 64-bit sizes.
	extra := pack(nil, zip64Tag, uint16(16), e.size, e.size)
	local := pack(e.appendCommon(pack(nil, localSignature), seeZip64, extra), []byte(e.name), extra)
	d.entries, d.size = append(d.entries, e), d.size+int64(len(local))+e.size
	return append(local, header...)
}

// appendCommon appends the fields that the local and the central header share.
func (e entry) appendCommon(buf []byte, size uint32, extra []byte) []byte {
	const stored, midnight uint16 = 0, 0
	return pack(buf, zip64Version, utf8Names, stored, midnight, fixedDate, e.crc,
		size, size, uint16(len(e.name)), uint16(len(extra)))
}

// end returns what follows the last file.
func (d *directory) end() (buf []byte) {
	const none, disk uint16 = 0, 0
	for _, e := range d.entries {
		size, offset, extra := uint32(e.size), uint32(e.offset), []byte(nil)
		if max(e.size, e.offset) >= seeZip64 {
			size, offset, extra = seeZip64, seeZip64, pack(nil, zip64Tag, uint16(24), e.size, e.size, e.offset)
		}
		buf = e.appendCommon(pack(buf, centralSignature, madeOnUnix), size, extra)
		buf = pack(buf, none, disk, none, readableFile, offset, []byte(e.name), extra)
	}
	count, length := int64(len(d.entries)), int64(len(buf))
	if d.size >= seeZip64 || count >= math.MaxUint16 {
		buf = pack(buf, end64Signature, int64(44), madeOnUnix, zip64Version,
			uint32(disk), uint32(disk), count, count, length, d.size)
		buf = pack(buf, locator64Signature, uint32(disk), d.size+length, uint32(1))
	}
	shortCount := uint16(min(count, math.MaxUint16))
	return pack(buf, endSignature, disk, disk, shortCount, shortCount,
		uint32(length), uint32(min(d.size, seeZip64)), none)
}

func pack(buf []byte, fields ...any) []byte {
	for _, field := range fields {
		buf, _ = binary.Append(buf, binary.LittleEndian, field) // fails only for a type of no fixed size
	}
	return buf
}
