; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-22
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns undef
; witness: w1/a,i8:undef,i1:1/s,54
; known: a fault of LLVM 15, 16, 19 and 22
; note: Two counters are merged into the one whose start has nsw.

define i8 @f(i8 %x, i1 %c) {
entry:
  %sub = sub nsw i8 %x, 1
  %sub1 = sub i8 %x, 1
  br label %loop

loop:
  %phi = phi i8 [ %sub, %entry ], [ %add, %body ]
  %phi1 = phi i8 [ %sub1, %entry ], [ %add, %body ]
  br i1 %c, label %exit, label %body

exit:
  ret i8 %phi1

body:
  %add = add i8 %phi, %x
  br label %loop
}

; LLVM 22.1.8: opt-22 -S -passes=indvars gives
; define i8 @f(i8 %x, i1 %c) {
; entry:
;   %sub = sub nsw i8 %x, 1
;   br label %loop
; loop:
;   br i1 %c, label %exit, label %body
; exit:
;   %phi1.lcssa = phi i8 [ %sub, %loop ]
;   ret i8 %phi1.lcssa
; body:
;   br label %loop
; }
