; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-memory
; reason: after a volatile store, byte 0 of object1 is 1 in the source and 2 in the target
; witness: w1/a,i64:0x800000000@1/o,,0x800000000,4,0,0
; known: the pair is wrong
; note: The first of two volatile stores is dropped.

define void @src(ptr noundef %p) {
  store volatile i32 1, ptr %p, align 4
  store volatile i32 2, ptr %p, align 4
  ret void
}

define void @tgt(ptr noundef %p) {
  store volatile i32 2, ptr %p, align 4
  ret void
}
