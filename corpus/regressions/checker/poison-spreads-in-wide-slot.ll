; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; class: poison-widened
; kind: more-poison
; reason: the target returns poison where the source returns 0
; witness: w1/a,i16:0,i16:poison
; known: the pair is wrong
; note: Two fields are packed into one integer, so poison in one taints the other.

define i16 @src(i16 %lo, i16 %hi) {
  %slot = alloca [2 x i16], align 2
  store i16 %lo, ptr %slot, align 2
  %second = getelementptr i8, ptr %slot, i64 2
  store i16 %hi, ptr %second, align 2
  %v = load i16, ptr %slot, align 2
  ret i16 %v
}

define i16 @tgt(i16 %lo, i16 %hi) {
  %l = zext i16 %lo to i32
  %h = zext i16 %hi to i32
  %up = shl i32 %h, 16
  %both = or i32 %up, %l
  %v = trunc i32 %both to i16
  ret i16 %v
}
