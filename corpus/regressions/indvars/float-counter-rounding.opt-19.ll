; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-19
; expect: refuted
; kind: wrong-value
; reason: the target returns 6 where the source returns 4
; witness: w1
; known: a fault of LLVM 19
; note: A float counter above 2^24 is replaced by an integer one, which does not round as the float did.

define i32 @ticks() {
entry:
  br label %loop

loop:
  %t = phi float [ 0x4180000000000000, %entry ], [ %t.next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n.next, %loop ]
  %n.next = add i32 %n, 1
  %t.next = fadd float %t, 3.000000e+00
  %go = fcmp olt float %t.next, 0x4180000080000000
  br i1 %go, label %loop, label %done

done:
  ret i32 %n.next
}
