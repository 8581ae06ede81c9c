; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 19 miscompiles this. A float counter above 2^24 is replaced by an integer one, which does not round as the float did.

define i32 @ticks() {
entry:
  br label %loop
loop:
  %t = phi float [ 33554432.0, %entry ], [ %t.next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n.next, %loop ]
  %n.next = add i32 %n, 1
  %t.next = fadd float %t, 3.0
  %go = fcmp olt float %t.next, 33554448.0
  br i1 %go, label %loop, label %done
done:
  ret i32 %n.next
}
