; Bounded search alone refutes each of these.
; RUN: not verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s
; CHECK: 11 checks in {{.*}}: 11 refuted

define i32 @src_rare_value(i32 noundef %x) {
  %m = mul i32 %x, 2654435761
  %c = icmp eq i32 %m, 305419896
  %r = zext i1 %c to i32
  ret i32 %r
}
define i32 @tgt_rare_value(i32 noundef %x) {
  ret i32 0
}

define i8 @src_undef_used_twice(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_undef_used_twice(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_partly_undef(i8 %x) {
  %l = trunc i8 %x to i1
  br i1 %l, label %a, label %a
a:
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_partly_undef(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_freeze_dropped() {
  %f = freeze i8 undef
  ret i8 %f
}
define i8 @tgt_freeze_dropped() {
  ret i8 undef
}

define i8 @src_freeze_duplicated() {
  %f = freeze i8 poison
  %r = sub i8 %f, %f
  ret i8 %r
}
define i8 @tgt_freeze_duplicated() {
  %f = freeze i8 poison
  %g = freeze i8 poison
  %r = sub i8 %f, %g
  ret i8 %r
}

define i8 @src_select_to_branch(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt_select_to_branch(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @src_arguments_swapped(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
  ret i8 %b
}
define i8 @tgt_arguments_swapped(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
  ret i8 %c
}

define float @src_signed_zero(float noundef %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_signed_zero(float noundef %x) {
  ret float %x
}

define i32 @src_seventh_iteration(i32 noundef %n, i32 noundef %k) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %e
e:
  %x = xor i32 %k, 91726354
  %h = icmp eq i32 %x, %j
  %s = icmp eq i32 %j, 7
  %b = and i1 %h, %s
  %r = zext i1 %b to i32
  ret i32 %r
}
define i32 @tgt_seventh_iteration(i32 noundef %n, i32 noundef %k) {
  ret i32 0
}

define i8 @src_value_of_an_earlier_iteration(i2 noundef %n) {
entry:
  br label %l
l:
  %i = phi i8 [ 0, %entry ], [ %j, %l ]
  %j = add i8 %i, 1
  %t = trunc i8 %i to i2
  %c = icmp ne i2 %t, %n
  br i1 %c, label %l, label %e
e:
  ret i8 %j
}
define i8 @tgt_value_of_an_earlier_iteration(i2 noundef %n) {
  ret i8 4
}

define i8 @src_endless(i8 noundef %n) {
  ret i8 0
}
define i8 @tgt_endless(i8 noundef %n) {
  br label %l
l:
  %c = icmp eq i8 %n, 77
  br i1 %c, label %l, label %e
e:
  ret i8 0
}
