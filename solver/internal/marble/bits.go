package marble

// lowBits has the lowest bit of each byte of a word.
const lowBits = 0x0101010101010101

// Single bits tell a valid board's letters apart, so a word sorts eight cells at once:
//
//	#  0010 0011
//	.  0010 1110
//	O  0100 1111
//	R  0101 0010
//	B  0100 0010
const (
	stopBit   = 0 // of Wall and Hole
	letterBit = 6 // of Hole, Red and Blue
)

func isStop(cell byte) bool { return cell>>stopBit&1 == 1 }

// gather turns a word whose bytes are 0 or 1 into a byte with a bit for each:
// 0x0100000000000101 into 0b10000011. The product has byte i's bit in bit 56+i, and nothing carries there.
func gather(ones uint64) uint64 { return ones * 0x0102040810204080 >> 56 }

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// transpose flips a square of 8x8 bits over its diagonal, so that bit 8i+j becomes bit 8j+i. It
// swaps the two other corners of each 2x2 block, then of each 4x4, and then of the whole.
func transpose(square uint64) uint64 {
	square = swapBits(square, 0x00AA00AA00AA00AA, 7)
	square = swapBits(square, 0x0000CCCC0000CCCC, 14)
	return swapBits(square, 0x00000000F0F0F0F0, 28)
}

// swapBits swaps the bits of a mask with those this far above them: 0b1001, 0b0011 and 2 give 0b0110.
func swapBits(word, mask uint64, distance uint) uint64 {
	differ := (word ^ word>>distance) & mask
	return word ^ differ ^ differ<<distance
}
