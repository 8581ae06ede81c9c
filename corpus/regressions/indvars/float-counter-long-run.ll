; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 19 miscompiles this. Same fault as indvars-float-counter-rounding, but counting from zero, so it shows only after millions of trips.

define i32 @ticks() {
entry:
  br label %loop
loop:
  %t = phi float [ 0.0, %entry ], [ %t.next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n.next, %loop ]
  %n.next = add i32 %n, 1
  %t.next = fadd float %t, 7.0
  %go = fcmp olt float %t.next, 40000000.0
  br i1 %go, label %loop, label %done
done:
  ret i32 %n.next
}
