; The division by zero comes after 32,771 trips, which the runs at this budget reach only with the
; solver's hint. That they miss it under the relaxations too gives the refutation no class.
; RUN: not verify-pass compare %s --budget 8 --json | FileCheck %s
; CHECK: "verdict": "refuted"
; CHECK-NOT: "class": "

define i16 @src(i32 %x) {
entry:
  br label %loop

loop:
  %phi = phi i16 [ 0, %entry ], [ %sdiv, %body ]
  %phi1 = phi i32 [ %x, %entry ], [ %add2, %body ]
  %phi2 = phi i32 [ %x, %entry ], [ %add1, %body ]
  %phi3 = phi i16 [ 32765, %entry ], [ %add, %body ]
  %cmp = icmp ule i32 %phi1, 0
  br i1 %cmp, label %exit, label %body

body:
  %sdiv = sdiv i16 0, %phi3
  %add = add i16 %phi3, 1
  %add1 = add nuw i32 %phi2, 1
  %add2 = add i32 %phi1, 1
  br label %loop

exit:
  ret i16 %phi
}
define i16 @tgt(i32 %x) {
entry:
  br label %loop

loop:
  %phi = phi i16 [ 0, %entry ], [ %sdiv, %body ]
  %phi3 = phi i16 [ 32765, %entry ], [ %add, %body ]
  %cmp = icmp ule i32 %x, 0
  br i1 %cmp, label %exit, label %body

body:
  %sdiv = sdiv i16 0, %phi3
  %add = add i16 %phi3, 1
  br label %loop

exit:
  %phi.lcssa = phi i16 [ %phi, %loop ]
  ret i16 %phi.lcssa
}
