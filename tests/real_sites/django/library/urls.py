from django.contrib import admin
from django.urls import path

from .models import Book


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ("title", "shelf", "on_loan", "price")
    list_filter = ("shelf", "on_loan")
    list_per_page = 8


urlpatterns = [path("admin/", admin.site.urls)]
