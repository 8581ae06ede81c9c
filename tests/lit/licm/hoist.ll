; What moves to the preheader, and what must not.
; RUN: verify-pass opt licm %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass licm --engine lockstep,concrete --accept tested %s

@count = global i32 0
@other = global i32 0
declare void @use(i32)
declare void @observe(i32) memory(inaccessiblemem: readwrite)
declare i32 @measure(ptr) memory(argmem: read) nounwind willreturn

; CHECK-LABEL: @arithmetic(
; CHECK: mul nsw
; CHECK-NEXT: add i32
; CHECK-NEXT: br label %loop
define void @arithmetic(i32 %x, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i8 %i to i1
  br i1 %odd, label %sometimes, label %latch
sometimes:
  %square = mul nsw i32 %x, %x
  %sum = add i32 %square, 1
  call void @use(i32 %sum)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @certain_division(
; CHECK: udiv
; CHECK-NEXT: br label %loop
define void @certain_division(i32 %x, i32 %y, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %q = udiv i32 %x, %y
  call void @use(i32 %q)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @guarded_division(
; CHECK: sometimes:
; CHECK-NEXT: udiv
define void @guarded_division(i32 %x, i32 %y, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i8 %i to i1
  br i1 %odd, label %sometimes, label %latch
sometimes:
  %q = udiv i32 %x, %y
  call void @use(i32 %q)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The call may end the program first.
; CHECK-LABEL: @division_behind_call(
; CHECK: call void @use(i32 0)
; CHECK-NEXT: udiv
define void @division_behind_call(i32 %x, i32 %y, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  call void @use(i32 0)
  %q = udiv i32 %x, %y
  call void @use(i32 %q)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; What the load promises holds only where it ran.
; CHECK-LABEL: @speculated_load(
; CHECK: load i32, ptr @count, align 4{{$}}
; CHECK-NEXT: br label %loop
define void @speculated_load(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i8 %i to i1
  br i1 %odd, label %sometimes, label %latch
sometimes:
  %v = load i32, ptr @count, !noundef !{}
  call void @observe(i32 %v)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @guarded_load(
; CHECK: sometimes:
; CHECK-NEXT: load
define void @guarded_load(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i8 %i to i1
  br i1 %odd, label %sometimes, label %latch
sometimes:
  %v = load i32, ptr %p
  call void @observe(i32 %v)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_alias(
; CHECK: loop:
; CHECK: load i32, ptr %p
define void @may_alias(ptr %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %q
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @noalias_argument(
; CHECK: load i32, ptr %p
; CHECK: loop:
define void @noalias_argument(ptr noalias %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @next_field(
; CHECK: load i32, ptr %p
; CHECK: loop:
define void @next_field(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p
  %field = getelementptr i8, ptr %p, i64 4
  store i32 %v, ptr %field
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @overlapping_field(
; CHECK: loop:
; CHECK: load i32, ptr %p
define void @overlapping_field(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p
  %field = getelementptr i8, ptr %p, i64 3
  store i32 %v, ptr %field, align 1
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @written_by_callee(
; CHECK: loop:
; CHECK: load i32, ptr @count
define void @written_by_callee(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr @count
  call void @use(i32 %v)
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A bitcast from a vector says nothing of the object.
; CHECK-LABEL: @through_a_vector(
; CHECK: loop:
; CHECK: load i32, ptr @count
define void @through_a_vector(<1 x ptr> %lane, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %p = bitcast <1 x ptr> %lane to ptr
  %v = load i32, ptr @count
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @reading_call(
; CHECK: call i32 @measure
; CHECK: loop:
define void @reading_call(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = call i32 @measure(ptr @count)
  store i32 %v, ptr @other
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @volatile_load(
; CHECK: loop:
; CHECK: load volatile
define void @volatile_load(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %v = load volatile i32, ptr @count
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
