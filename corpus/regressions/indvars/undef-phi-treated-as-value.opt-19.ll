; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-19
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns -1
; witness: w1/a,i1:0,i8:-1
; known: a fault of LLVM 19
; note: SCEV reads a phi of undef and X as X, and the rewritten exit value then depends on a poison X.

define i8 @carry(i1 noundef %set, i8 noundef %x) {
entry:
  %big = shl i8 5, %x
  br i1 %set, label %with, label %start

with:
  br label %start

start:
  %init = phi i8 [ undef, %entry ], [ %big, %with ]
  br label %loop

loop:
  %i = phi i8 [ 0, %start ], [ %i.next, %loop ]
  %v = phi i8 [ %init, %start ], [ %v.next, %loop ]
  %v.next = add i8 %v, 2
  %i.next = add i8 %i, 1
  %end = icmp eq i8 %i.next, 3
  br i1 %end, label %done, label %loop

done:
  %r = or i8 %v.next, -1
  ret i8 %r
}
