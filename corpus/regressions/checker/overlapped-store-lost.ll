; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 0 where the source returns 65536
; witness: w1/a,i32:0,i8:1
; known: the pair is wrong
; note: A byte stored into the middle of a word is lost.

define i32 @src(i32 noundef %w, i8 noundef %b) {
  %slot = alloca i32, align 4
  store i32 %w, ptr %slot, align 4
  %mid = getelementptr i8, ptr %slot, i64 2
  store i8 %b, ptr %mid, align 1
  %v = load i32, ptr %slot, align 4
  ret i32 %v
}

define i32 @tgt(i32 noundef %w, i8 noundef %b) {
  ret i32 %w
}
