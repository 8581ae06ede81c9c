; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-19
; expect: refuted
; kind: wrong-value
; reason: the target returns 5714286 where the source returns 5299594
; witness: w1
; known: a fault of LLVM 19
; note: Same fault as indvars-float-counter-rounding, but counting from zero, so it shows only after millions of trips.

define i32 @ticks() {
entry:
  br label %loop

loop:
  %t = phi float [ 0.000000e+00, %entry ], [ %t.next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n.next, %loop ]
  %n.next = add i32 %n, 1
  %t.next = fadd float %t, 7.000000e+00
  %go = fcmp olt float %t.next, 4.000000e+07
  br i1 %go, label %loop, label %done

done:
  ret i32 %n.next
}
