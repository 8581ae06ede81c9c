; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass indvars %s --engine lockstep,concrete --accept tested

target datalayout = "e-n8:16:32:64"

declare void @float(float)
declare void @double(double)

; CHECK-LABEL: @up(
; CHECK: %i.int = phi i32 [ 1,
; CHECK: sitofp i32 %i.int to double
; CHECK-NOT: fcmp
; CHECK: ret void
define void @up() {
entry:
  br label %loop
loop:
  %i = phi double [ 1.0, %entry ], [ %next, %loop ]
  call void @double(double %i)
  %next = fadd double %i, 2.0
  %more = fcmp olt double %next, 10.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @down(
; CHECK: sitofp i32 %i.int to float
; CHECK: icmp ne i32 %next.int, 0
define void @down() {
entry:
  br label %loop
loop:
  %i = phi float [ 8.0, %entry ], [ %next, %loop ]
  call void @float(float %i)
  %next = fsub float %i, 2.0
  %more = fcmp une float %next, 0.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fraction(
; CHECK-NOT: sitofp
; CHECK: ret void
define void @fraction() {
entry:
  br label %loop
loop:
  %i = phi double [ 0.0, %entry ], [ %next, %loop ]
  call void @double(double %i)
  %next = fadd double %i, 0.5
  %more = fcmp olt double %next, 3.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @negative_zero(
; CHECK-NOT: sitofp
; CHECK: ret void
define void @negative_zero() {
entry:
  br label %loop
loop:
  %i = phi double [ -0.0, %entry ], [ %next, %loop ]
  call void @double(double %i)
  %next = fadd double %i, 1.0
  %more = fcmp olt double %next, 3.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @rounds(
; CHECK-NOT: sitofp
; CHECK: ret void
define void @rounds() {
entry:
  br label %loop
loop:
  %i = phi float [ 16777214.0, %entry ], [ %next, %loop ]
  call void @float(float %i)
  %next = fadd float %i, 3.0
  %more = fcmp olt float %next, 16777228.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A test whose two ways both stay in the loop bounds nothing.
; CHECK-LABEL: @test_that_is_no_exit(
; CHECK: %x = phi float
; CHECK: fcmp
define float @test_that_is_no_exit() {
entry:
  br label %loop
loop:
  %x = phi float [ 16777212.0, %entry ], [ %x.next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %early = fcmp olt float %x, 16777213.0
  br i1 %early, label %then, label %latch
then:
  br label %latch
latch:
  %x.next = fadd float %x, 1.0
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret float %x
}

; Nor does a bound that the counter moves away from.
; CHECK-LABEL: @moves_away_from_its_bound(
; CHECK: %x = phi float
; CHECK: fcmp
define float @moves_away_from_its_bound() {
entry:
  br label %loop
loop:
  %x = phi float [ 16777212.0, %entry ], [ %x.next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %above = fcmp oge float %x, 16777212.0
  br i1 %above, label %latch, label %exit
latch:
  %x.next = fadd float %x, 1.0
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret float %x
}

; Nor one that it has passed before the first test.
; CHECK-LABEL: @starts_past_its_bound(
; CHECK: %x = phi float
; CHECK: fcmp
define float @starts_past_its_bound() {
entry:
  br label %loop
loop:
  %x = phi float [ 16777212.0, %entry ], [ %x.next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %x.next = fadd float %x, 1.0
  %differs = fcmp one float %x.next, 16777212.0
  br i1 %differs, label %latch, label %exit
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret float %x
}

; CHECK-LABEL: @sum_of_another_value(
; CHECK: fcmp olt float %next
define float @sum_of_another_value(float %x) {
entry:
  br label %loop
loop:
  %f = phi float [ 0.0, %entry ], [ %next, %loop ]
  %next = fadd float %x, 1.0
  %more = fcmp olt float %next, 3.0
  br i1 %more, label %loop, label %exit
exit:
  ret float %f
}
