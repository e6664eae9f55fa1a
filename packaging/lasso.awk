# For screenshots.sh. Reads lines of id,x,y,cluster,text and prints a ring of pixels round the meningiomas.
NR == 1 { left = right = $2; top = bottom = $3 }
{
	if ($2 < left) left = $2
	if ($2 > right) right = $2
	if ($3 < top) top = $3
	if ($3 > bottom) bottom = $3
}
/[Mm]eningioma/ && $4 >= 0 { n[$4]++; x[$4] += $2; y[$4] += $3; if (n[$4] > most) { most = n[$4]; best = $4 } }
END {
	width = 693; height = 533; middleX = 523; middleY = 371 # of the map, in the window
	scale = 0.88 * (width / (right - left) < height / (bottom - top) ? width / (right - left) : height / (bottom - top))
	for (turn = 0; turn < 6.2; turn += 0.35)
		printf "%d %d\n", middleX + scale * (x[best] / most - (left + right) / 2) + 27 * cos(turn), middleY + scale * (y[best] / most - (top + bottom) / 2) + 23 * sin(turn)
}
