; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-16
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (accesses whose alias scopes are apart overlap) where the source returns
; witness: w1/a,i1:1
; known: a fault of LLVM 15, 16 and 19
; note: A store that may never run is promoted, and the unconditional accesses that replace it keep its alias scope.

define void @f(i1 %c) {
entry:
  %slot = alloca i8, align 4
  store i8 0, ptr %slot, align 4, !noalias !0
  br label %loop

loop:
  br i1 %c, label %exit, label %body

exit:
  ret void

body:
  store i8 0, ptr %slot, align 4, !alias.scope !0
  br label %loop
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
