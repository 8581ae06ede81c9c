; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass indvars %s --engine lockstep,concrete --accept tested

target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @flag(i1)

; CHECK-LABEL: @compare(
; CHECK: @flag(i1 true)
define void @compare(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %c = icmp ult i32 %i, %n
  call void @flag(i1 %c)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @compare_unsigned(
; CHECK: icmp samesign ult i32 %i, 9
define void @compare_unsigned(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %c = icmp slt i32 %i, 9
  call void @flag(i1 %c)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @remainder(
; CHECK: @use(i32 %i)
define void @remainder(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %r = srem i32 %i, %n
  call void @use(i32 %r)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @remainder_at_most(
; CHECK: %r = select i1 %{{.*}}, i32 0, i32 %a
define void @remainder_at_most(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %a = add i32 %i, 1
  %r = urem i32 %a, %n
  call void @use(i32 %r)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @division(
; CHECK: %q = udiv i32 %i, 7
define void @division(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %q = sdiv i32 %i, 7
  call void @use(i32 %q)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @flags(
; CHECK: %next = add nuw nsw i32 %i, 1
define void @flags(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @exact_shift(
; CHECK: lshr exact
define void @exact_shift(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %a = shl i32 %i, 2
  %b = lshr i32 %a, 1
  call void @use(i32 %b)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @maximum(
; CHECK: @use(i32 %n)
define void @maximum(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %m = call i32 @llvm.smax.i32(i32 %i, i32 %n)
  call void @use(i32 %m)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @overflow(
; CHECK: @flag(i1 false)
; CHECK: %exitcond
define void @overflow(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 1)
  %o = extractvalue { i32, i1 } %pair, 1
  call void @flag(i1 %o)
  %next = extractvalue { i32, i1 } %pair, 0
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @saturation(
; CHECK: %s = add nuw i32 %i, 5
define void @saturation(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %s = call i32 @llvm.uadd.sat.i32(i32 %i, i32 5)
  call void @use(i32 %s)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @round_trip(
; CHECK: @use(i32 %i)
define void @round_trip(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %f = sitofp i32 %i to double
  %b = fptosi double %f to i32
  call void @use(i32 %b)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @round_trip_rounds(
; CHECK: @use(i32 %b)
define void @round_trip_rounds(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %f = sitofp i32 %i to float
  %b = fptosi float %f to i32
  call void @use(i32 %b)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @invariant(
; CHECK: @use(i32 %n)
define void @invariant(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %a = add i32 %i, %n
  %b = sub i32 %a, %i
  call void @use(i32 %b)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @identity(
; CHECK: @use(i32 %i)
define void @identity() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = trunc i32 %i to i8
  %b = zext i8 %a to i32
  call void @use(i32 %b)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 200
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each use of an undef may differ, so the difference is not small.
; CHECK-LABEL: @undef_difference(
; CHECK: %e = add i32 %d, 1
define void @undef_difference(i32 %s) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %s, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %d = sub i32 %i, %s
  %e = add i32 %d, 1
  call void @use(i32 %e)
  %k.next = add i32 %k, 1
  %next = add i32 %i, 1
  %more = icmp ne i32 %k, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @assumed(
; CHECK: @flag(i1 true)
define void @assumed(i32 noundef %n) {
entry:
  %small = icmp slt i32 %n, 40
  call void @llvm.assume(i1 %small)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, 50
  call void @flag(i1 %c)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @merged(
; CHECK: phi i32
; CHECK-NOT: phi
; CHECK: @use(i32 %next)
define void @merged(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %k = phi i32 [ 0, %before ], [ %k.next, %loop ]
  %k.next = add i32 %k, 1
  call void @use(i32 %k.next)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @merged_narrow(
; CHECK: %k.trunc = trunc i32 %i to i8
define void @merged_narrow(ptr %p, i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %k = phi i8 [ 0, %before ], [ %k.next, %loop ]
  %k.next = add i8 %k, 1
  store i8 %k, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @dead_phi(
; CHECK-NOT: %k
; CHECK: ret void
define void @dead_phi(i32 noundef %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %k = phi i32 [ 0, %before ], [ %k.next, %loop ]
  call void @use(i32 %i)
  %k.next = xor i32 %k, %i
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: @sunk(
; CHECK: done:
; CHECK-NEXT: %late = mul i32 %n, %n
define i32 @sunk(i32 noundef %n) {
entry:
  %late = mul i32 %n, %n
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %late
}

declare void @byte(i8)
declare i1 @goes_on()

; %i is poison after one trip, so it must not stand for %j.
; CHECK-LABEL: @twin_that_steps_twice(
; CHECK: @byte(i8 %j)
define void @twin_that_steps_twice() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 126, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ 126, %entry ], [ %j.next, %loop ]
  call void @byte(i8 %j)
  %i.half = add nsw i8 %i, 2
  %i.next = add i8 %i.half, 1
  %j.next = add i8 %j, 3
  %more = call i1 @goes_on()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
