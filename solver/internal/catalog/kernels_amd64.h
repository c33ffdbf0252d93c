// What the AVX2 and AVX-512 kernels share. DI is the expander.

// Where the columns of a batch start.
#define COLUMN(number) ((number)*const_columnBytes)
#define KEY        COLUMN(const_keyColumn)
#define PLACE      COLUMN(const_placeColumn)
#define LOW_SLACK  COLUMN(const_lowSlackColumn)
#define HIGH_SLACK COLUMN(const_highSlackColumn)
#define LOW_COST   COLUMN(const_lowCostColumn)
#define HIGH_COST  COLUMN(const_highCostColumn)
#define LOW_PATH   COLUMN(const_lowPathColumn)
#define HIGH_PATH  COLUMN(const_highPathColumn)
#define PLANE(bit) COLUMN(const_planeColumn+bit)

// Where the expander has its lookups and its setting.
#define PLACEMENTS       (columns_lookups+lookups_placements)
#define TAGS             (columns_lookups+lookups_tags)
#define ENTRIES          (columns_lookups+lookups_entries)
#define WORDS            (columns_lookups+lookups_words)
#define DOUBT_PLACEMENTS (columns_lookups+lookups_doubtPlacements)
#define DOUBT_TAGS       (columns_lookups+lookups_doubtTags)
#define SETTING(field)   (columns_setting+field)(DI)

// ALLOWED is a half of allowedAll, and PAIR has the bits of two cells of a spread placement.
#define ALLOWED 0x80808080
#define PAIR    0x001f001f

// FOR_EACH_RUN starts a loop, which NEXT_RUN ends. In it CX is the position of the run's first
// child, and R12 and R13 are the two batches from its first parent and that child on. R10 is the run.
#define FOR_EACH_RUN \
	MOVQ columns_runs(DI), R10 \
	MOVQ (columns_runs+8)(DI), R11 \
	LEAQ (R10)(R11*8), R11 \
run: \
	MOVL run_child(R10), CX \
	MOVL run_parent(R10), AX \
	MOVQ columns_parents(DI), R12 \
	MOVQ columns_children(DI), R13 \
	LEAQ (R12)(AX*4), R12 \
	LEAQ (R13)(CX*4), R13

#define NEXT_RUN \
	ADDQ $run__size, R10 \
	CMPQ R10, R11 \
	JLO  run \
	VZEROUPPER

// NEXT_STATES loads the automaton's rows for the parents CX+i and CX+i+1. SI is the parents, and R9 the automaton.
#define NEXT_STATES(i, into) \
	MOVWLZX (KEY+const_keyState/8+4*i)(SI)(CX*4), AX \
	MOVWLZX (KEY+const_keyState/8+4*i+4)(SI)(CX*4), R11 \
	VMOVQ   (R9)(AX*8), into \
	VMOVHPS (R9)(R11*8), into, into

// SUM_LANES adds the four lanes of a register up in AX.
#define SUM_LANES(counts) \
	VPHADDD counts, counts, counts \
	VPHADDD counts, counts, counts \
	VMOVD   counts, AX

// PREFETCH_EIGHT starts to load the 32-bit words at R10 that eight items of a list number, from item CX on.
// A prefetch never faults, so the items may be rubbish.
#define PREFETCH(item) \
	MOVL       (item)(DI)(CX*4), AX \
	PREFETCHT0 (R10)(AX*4)

#define PREFETCH_EIGHT(list) \
	PREFETCH(list); PREFETCH(list+4); PREFETCH(list+8); PREFETCH(list+12) \
	PREFETCH(list+16); PREFETCH(list+20); PREFETCH(list+24); PREFETCH(list+28)

// PREFETCH_WORDS does that for the entries of the lookups from SI to DX. It has a
// loop of its own, since prefetches and arithmetic slow each other down when they are mixed.
#define PREFETCH_WORDS \
	MOVQ SI, CX \
prefetch: \
	PREFETCH_EIGHT(WORDS) \
	ADDQ $8, CX \
	CMPQ CX, DX \
	JLT  prefetch

// SORT_CELLS sorts six registers lane by lane, with a macro SORT that puts the lower of two in the first.
#define SORT_CELLS(a, b, c, d, e, f) \
	SORT(a, f); SORT(b, d); SORT(c, e) \
	SORT(b, c); SORT(d, e) \
	SORT(a, d); SORT(c, f) \
	SORT(a, b); SORT(c, d); SORT(e, f) \
	SORT(b, c); SORT(d, e)

// FLIP_COSTS flips tagCost for the lookups that the first BX of the doubts' tags name.
#define FLIP_COSTS \
	XORL CX, CX \
	JMP  flipped \
flip: \
	MOVL DOUBT_TAGS(DI)(CX*4), AX \
	SHRL $const_tagTable, AX \
	XORL $(1<<const_tagCost), TAGS(DI)(AX*4) \
	INCQ CX \
flipped: \
	CMPQ CX, BX \
	JLT  flip

// The numbers of the lanes, a byte each.
DATA  lanes<>+0(SB)/8, $0x0706050403020100
DATA  lanes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL lanes<>(SB), RODATA|NOPTR, $16
