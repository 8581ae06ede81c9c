; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (branch on poison) where the source returns false
; witness: w1
; known: a fault of LLVM 15, 16, 19 and 22
; note: The exit test is moved to an unused counter that its nuw makes poison.

target datalayout = "e-i64:64-n32:64"

define i1 @f() {
entry:
  br label %loop

loop:
  %phi = phi float [ 0.000000e+00, %entry ], [ %fadd, %body ]
  %phi1 = phi i32 [ -1, %entry ], [ %add, %body ]
  %cmp = fcmp olt float %phi, 8.000000e+00
  br i1 %cmp, label %body, label %exit

body:
  %fadd = fadd float %phi, 1.000000e+00
  %add = add nuw i32 %phi1, 1
  br label %loop

exit:
  ret i1 %cmp
}
