"""Paddle's elementwise operators, other than division and remainder."""
